#pragma once

#include "engine/scene/scene.h"

namespace kiln {

// The same scene, with its objects numbered by name and place. The order of lights decides the
// noise, and a host's ids depend on which frames it rendered before.
scene::Scene with_objects_in_order(scene::Scene scene);

}  // namespace kiln
