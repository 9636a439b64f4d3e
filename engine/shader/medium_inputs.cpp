#include "engine/shader/inputs.h"
#include "kernel/nodes/all.h"

namespace kiln::shader {

Words subsurface_entry_of(NodeReader& node) {
  const uint32_t method = node.menu("subsurface_method", menu_items(kernel::SubsurfaceMethod{}));
  return node.ir().call(kernel::Opcode::principled_entry,
                        join({node.input("Roughness", 1),
                              node.input("IOR", 1, 1.5f),
                              node.input("Specular IOR Level", 1, 0.5f),
                              node.input("Subsurface IOR", 1, 1.4f),
                              {Word::of_bits(method)}}));
}

Words with_grid(NodeReader& node, const std::string& id, size_t width) {
  const std::string name = id + " Attribute";
  if (node.property(name).text.empty()) return node.input(id, width);
  // With null collisions, a random voxel's density or colour would only add noise.
  using enum kernel::GridFactorIn::PicksOneVoxel;
  const auto picks = !node.version().has(Behaviour::PrincipledVolumeReadsOneVoxel) ? Never
                     : id == "Temperature"                                         ? Always
                                                                                   : InSteps;
  const Words product =
      node.ir().call(kernel::Opcode::times_grid, join({node.attribute(AttributeKind::Named, name),
                                                       node.input(id, width),
                                                       Words(3 - width),
                                                       {Word::of_bits(uint32_t(picks))}}));
  return slice(product, 0, width);
}

Words temperature_of(NodeReader& node) {
  return node.is_always("Blackbody Intensity", 0) ? Words(1) : with_grid(node, "Temperature", 1);
}

}  // namespace kiln::shader
