#pragma once

#include "engine/scene/scene.h"

namespace kiln::cli {

// What `kiln kernels` renders when it is given no file: a field of rings, whose materials and
// lights give every kernel work.
scene::Scene trial_scene();

}  // namespace kiln::cli
