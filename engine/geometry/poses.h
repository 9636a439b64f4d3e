#pragma once

#include <span>

#include "engine/scene/items.h"
#include "kernel/data/motion.h"

namespace kiln::geometry {

// Takes apart the transforms of one thing in time. Each turns from the last by the shorter way.
void take_apart(std::span<const scene::Matrix> steps, std::span<kernel::Pose> poses);

}  // namespace kiln::geometry
