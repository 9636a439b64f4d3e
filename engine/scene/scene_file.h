#pragma once

// .kiln files; see docs/file-format.md.

#include <filesystem>

#include "engine/scene/scene.h"

namespace kiln::scene {

void save_scene(const Scene& scene, const std::filesystem::path& path);

// The scene is validated. Every failure is an Error of kind File that names the path.
Scene load_scene(const std::filesystem::path& path);

// Reads the edits of a file, which follow its header.
Scene decode_scene(const Array<std::byte>& edits);

}  // namespace kiln::scene
