#pragma once

// The Raycast node, whose outputs include the attributes that the user adds to it.

#include "engine/shader/lowering.h"

namespace kiln::shader {

// A kernel::RaycastIn.
Words raycast_inputs_of(NodeReader& node);

// Outputs "Attribute_N" and "Attribute_N_Alpha" read the attribute that input "Value_N" names.
Words raycast_attribute_of(NodeReader& node, const Source& wanted);

}  // namespace kiln::shader
