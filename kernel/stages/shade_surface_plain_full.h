#pragma once

#include "kernel/stages/shade_surface.h"

namespace kiln::kernel::stages {

// Shades the plain materials of a scene whose paths need the full variant.
using shade_surface_plain_full = SurfaceShading<ShadingVariant::Plain, true>;

}  // namespace kiln::kernel::stages
