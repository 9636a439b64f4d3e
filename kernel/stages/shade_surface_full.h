#pragma once

#include "kernel/stages/shade_surface.h"

namespace kiln::kernel::stages {

// Takes shade_surface's place in scenes with uncommon features, so that others do not pay for them.
using shade_surface_full = SurfaceShading<ShadingVariant::Full, true>;

}  // namespace kiln::kernel::stages
