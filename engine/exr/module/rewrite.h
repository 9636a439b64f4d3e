#pragma once

#include "engine/exr/module/api.h"

namespace kiln::exr_module {

void rewrite(const KilnExrRewrite& request, const char* output);

}  // namespace kiln::exr_module
