#pragma once

#include "engine/shader/lowering.h"

namespace kiln::shader {

// The kernel::SubsurfaceEntry of a Principled BSDF.
Words subsurface_entry_of(NodeReader& node);

}  // namespace kiln::shader
