#pragma once

// Hashes of a scene, by which a checkpoint is matched to it.

#include <stop_token>
#include <string>
#include <vector>

#include "engine/scene/scene.h"

namespace kiln::checkpoint {

struct Part {
  std::string name;  // For people, such as: the mesh "Cube".
  uint64_t hash = 0;
};

// The part that holds the fields which the first release left at their defaults. Its checkpoints
// lack this part, and go on whatever the fields say.
constexpr std::string_view kLaterFields = "a setting of a volume, an image, a light or an object";

// Before a part's name, this makes the name of an empty part, which marks a cage or its object. The
// first release was given other meshes in their place, so its checkpoints go on whatever they hold.
constexpr std::string_view kCageMark = "the cage in ";

// All that decides what a sample of a scene is. A part comes before those that use it.
using Fingerprint = std::vector<Part>;

// It depends on no id, since a host may number the same scene differently in its next process, and
// on the contents of image files rather than their paths, which differ between machines.
Fingerprint fingerprint_of(const scene::Scene& scene, const std::stop_token& stop);

// A coarser hash, which the parts of one frame share: it leaves out how they are sampled, reads no
// file, and lets Blender round and order a mesh differently on each computer.
uint64_t digest_of(const scene::Scene& scene);

// Such as: the mesh "Cube" has changed. Empty when they are alike.
std::string first_difference(const Fingerprint& before, const Fingerprint& now);

}  // namespace kiln::checkpoint
