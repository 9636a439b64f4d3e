#pragma once

#include "engine/image/module/api.h"

namespace kiln::image {

// Loads the module on first use. Throws an Error that says why when there is none.
const KilnImageModule& image_module();

}  // namespace kiln::image
