#pragma once

#include "kernel/stages/shade_surface.h"

namespace kiln::kernel::stages {

// Shades the materials whose operations are all plain.
using shade_surface_plain = SurfaceShading<ShadingVariant::Plain, false>;

}  // namespace kiln::kernel::stages
