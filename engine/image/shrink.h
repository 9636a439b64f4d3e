#pragma once

#include "engine/image/texture.h"

namespace kiln::image {

// Halves an RGBA texture until it has at most `scale` of its size and, unless `limit` is 0, no side
// longer than that. As in Cycles, it averages the stored encoding and crops what is left over.
void shrink(Texture& texture, uint32_t limit, float scale);

}  // namespace kiln::image
