#pragma once

#include "kernel/stages/shade_surface.h"

namespace kiln::kernel::stages {

// Takes shade_surface's place when all operations are plain, and compiles three times as fast.
using shade_surface_plain = SurfaceShading<ShadingVariant::Plain>;

}  // namespace kiln::kernel::stages
