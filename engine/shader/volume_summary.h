#pragma once

#include <optional>

#include "engine/shader/ir.h"
#include "kernel/data/material.h"

namespace kiln::shader {

// Whether a material's volume depends on the place, other than through voxels.
bool volume_varies(const std::vector<Instruction>& instructions);

// Its medium on an object without voxels, if that is a constant with one phase function.
std::optional<kernel::Material::Fill> constant_fill(const std::vector<Instruction>& instructions);

}  // namespace kiln::shader
