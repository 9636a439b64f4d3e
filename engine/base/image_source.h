#pragma once

// ImageSource and AlphaMode, which are generated from kiln_image in kiln.h. In place of `pixels`,
// it has `bytes` or `floats`. The first of these, `file` and `path` that is not empty gives the
// texture; with none, or when it cannot be read, that is Cycles' magenta.

#include <cstddef>
#include <cstdint>
#include <string>

#include "engine/base/array.h"

// It needs those above.
#include "engine/base/image_source.generated.h"
