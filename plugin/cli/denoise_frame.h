#pragma once

#include "engine/exr/exr_files.h"
#include "plugin/src/pass_denoiser.h"

namespace kiln::cli {

// The passes that denoise_frame() reads or replaces.
const std::vector<std::string>& passes_to_denoise();

// Replaces Combined and Shadow Catcher in each layer and view that has the guides. It sets the
// sequence in `settings`, which `denoiser` reads. Throws an Error of kind File if none has them.
void denoise_frame(const exr::Frame& frame, plugin::PassDenoiser& denoiser,
                   plugin::Denoising& settings);

}  // namespace kiln::cli
