#pragma once

// Where the parts of generated materials come from: kernel/stages/program_parts.cu as PTX, which
// serves every GPU.

#include <filesystem>
#include <stop_token>

#include "engine/compiler/compiled_kernel.h"
#include "engine/compiler/nvrtc.h"
#include "engine/compiler/ptx_module.h"
#include "engine/compiler/setup.h"

namespace kiln::compiler {

Recipe program_parts_recipe(const Setup& setup, const Nvrtc& nvrtc);
std::filesystem::path shipped_program_parts(const Setup& setup);

// The shipped ones, else cached ones, else NVRTC compiles them. Throws Error.
PtxModule load_program_parts(const Setup& setup, const std::stop_token& stop);

}  // namespace kiln::compiler
