#pragma once

#include "engine/shader/lowering.h"

namespace kiln::shader {

// The kernel::SubsurfaceEntry of a Principled BSDF.
Words subsurface_entry_of(NodeReader& node);

// An input of a Principled Volume, times the grid that its attribute names.
Words with_grid(NodeReader& node, const std::string& id, size_t width);
Words temperature_of(NodeReader& node);

}  // namespace kiln::shader
