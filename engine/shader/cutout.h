#pragma once

#include <optional>

#include "engine/shader/ir.h"

namespace kiln::shader {

// The parts of a kernel::Material::Cutout, as the material's own Resources number them.
struct Cutout {
  uint32_t image;
  uint32_t attribute;
  uint32_t wrap;
};

// Recognises a material that is exactly as opaque as an image's alpha at a UV map: a Principled
// BSDF's Alpha, or a mix with a white Transparent BSDF.
std::optional<Cutout> find_cutout(const Ir& ir);

}  // namespace kiln::shader
