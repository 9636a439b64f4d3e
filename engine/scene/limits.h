#pragma once

// Past these a scene is refused. docs/c-api.md lists them. Those that kiln.h names, such as
// kMaxSamples, come with items.h.

#include "engine/scene/items.h"

namespace kiln::scene {

constexpr size_t kMaxViewportPixels = size_t{1} << 27;  // A viewport is one tile.
constexpr uint32_t kSmallestTile = 8;  // Tile sizes are kept between these two, as in Cycles.
constexpr uint32_t kLargestTile = 8192;
constexpr size_t kMaxTriangles = size_t{1} << 28;     // In one mesh.
constexpr size_t kMaxMeshElements = size_t{1} << 30;  // Vertices, corners or faces in one mesh.
constexpr size_t kMaxAttributes = 1024;               // On one mesh.
constexpr size_t kMaxInstances = size_t{1} << 27;     // Of one object, and of all.
constexpr size_t kMaxSlots = 32768;                   // On one object.
constexpr size_t kMaxShutterCurve = 65536;
constexpr size_t kMaxGraphBytes = size_t{256} << 20;
constexpr size_t kMaxImageFileBytes = size_t{64} << 30;

}  // namespace kiln::scene
