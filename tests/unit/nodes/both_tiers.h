#pragma once

#include "engine/shader/link.h"
#include "kernel/nodes/node.h"

namespace kiln::test {

// Interprets the first material's surface program at a point of the world, and returns its
// emission. The generated program is run too, and must agree.
kernel::float3 run_in_both_tiers(const std::string& name, const shader::LinkedMaterials& linked);

}  // namespace kiln::test
