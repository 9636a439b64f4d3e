#pragma once

// The options that sessions and viewports share.

#include <memory>

#include "kiln/kiln.h"
#include "plugin/src/renderer.h"

namespace kiln::api {

std::unique_ptr<plugin::Renderer> renderer_for(const kiln_session_options* given);
plugin::Denoising denoising_of(const kiln_denoising* given);  // NULL turns it off.

}  // namespace kiln::api
