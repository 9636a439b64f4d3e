#pragma once

// The second shading tier: bytecode as straight-line source.

#include <span>
#include <string>

#include "engine/shader/bytecode.h"

namespace kiln::shader {

// Defines kernel::run_generated(topology, code, point, closures), whose first argument is a place
// in `shapes`. Values are still read from the bytecode, so the text holds only operations' names
// and numbers: it stays the same when a slider moves, and nothing of a user's text reaches it.
std::string generate_source(std::span<const Shape> shapes);

}  // namespace kiln::shader
