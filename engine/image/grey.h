#pragma once

#include "engine/image/texture.h"

namespace kiln::image {

// Keeps one sample a texel if all are opaque and grey, as roughness and height maps are whatever
// their file's layout. The result is padded to whole 32-bit words, which the kernels read.
void compact_if_grey(Texture& texture);

}  // namespace kiln::image
