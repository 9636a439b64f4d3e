#pragma once

#include "engine/shader/lowering.h"

namespace kiln::shader {

// The kernel::LightProfile of an IES Texture node.
Words light_profile_of(NodeReader& node);

// Its Vector input: if unlinked, the way to the receiver in the lamp's space.
Words light_direction_of(NodeReader& node);

}  // namespace kiln::shader
