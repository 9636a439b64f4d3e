#pragma once

// The driver's own compiler and linker. Unlike loading PTX as a module, they hold up no launch.

#include <cstddef>
#include <stop_token>
#include <string>
#include <vector>

#include "engine/backend/cuda/context.h"

namespace kiln::cuda {

// A cubin from units of PTX. It can stop only between units. Throws Error.
std::vector<std::byte> link(const Context& context, const std::vector<std::string>& units,
                            int max_registers, const std::stop_token& stop);

}  // namespace kiln::cuda
