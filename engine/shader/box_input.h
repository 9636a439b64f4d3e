#pragma once

#include "engine/shader/lowering.h"

namespace kiln::shader {

// The colour and alpha of an Image Texture node with box projection.
Words box_projected_image(NodeReader& node);

}  // namespace kiln::shader
