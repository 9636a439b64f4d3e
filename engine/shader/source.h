#pragma once

// The second shading tier: bytecode as straight-line PTX.

#include <string>

#include "engine/shader/bytecode.h"

namespace kiln::shader {

// For each instruction, PTX that sets its inputs and keeps its outputs, around a line
// `.fragment NAME` that stands for the operation's code in kernel/shading/fragments.h. Values are
// still read from the bytecode, so the text holds only operations' names and numbers: it stays the
// same when a slider moves, and nothing of a user's text reaches it. Operations beyond `variant`
// give way to their stand-ins.
std::string generate_source(const Shape& shape, kernel::ShadingVariant variant);

}  // namespace kiln::shader
