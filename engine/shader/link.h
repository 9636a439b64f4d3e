#pragma once

// Joins compiled materials, and resolves their references to images, attributes and tables.

#include <span>
#include <vector>

#include "engine/shader/compile.h"

namespace kiln::shader {

// The scene's materials in the arrays that kernels read.
struct LinkedMaterials {
  std::vector<kernel::Material> materials;
  std::vector<uint32_t> code;
  std::vector<float> tables;
  std::vector<Shape> topologies;             // Of all programs, by number.
  std::vector<uint32_t> surface_topologies;  // Their numbers, by sort key while those suffice.
  std::vector<scene::Id> images;             // By index in SceneView::images.
  std::vector<AttributeKey> attributes;      // By id, starting with kernel::StandardAttribute.

  uint32_t topology_of(uint32_t program) const { return code[4 * (size_t{program} - 1)]; }
};

LinkedMaterials link(std::span<const CompiledMaterial* const> materials);

}  // namespace kiln::shader
