#include "engine/shader/inputs.h"
#include "kernel/nodes/all.h"

namespace kiln::shader {

using kernel::Opcode;

Words box_projected_image(NodeReader& node) {
  Ir& ir = node.ir();
  const float blend = node.number("projection_blend");
  const Words box = join({node.texture_vector(Implicit::Uv),
                          ir.call(Opcode::object_normal, node.normal()),
                          {Word::of(blend)}});
  // The members of ImageIn after its vector and its image.
  const Words settings = {
      Word::of_bits(node.menu("interpolation", menu_items(kernel::ImageInterpolation{}))),
      Word::of_bits(node.menu("extension", menu_items(kernel::ImageExtension{}))),
      Word::of_bits(node.is_used("Alpha") ? 1 : 0)};
  static_assert(sizeof(kernel::ImageIn) == sizeof(kernel::float3) + 4 * sizeof(uint32_t));
  const auto side = [&](uint32_t axis) {
    return ir.call(Opcode::box_side, join({box, {Word::of_bits(axis)}}));
  };
  const auto texel = [&](uint32_t axis) {
    const Words vector = slice(side(axis), 0, 3);
    const Words place = node.has("tiles") && node.version().has(Behaviour::BoxProjectionReadsTiles)
                            ? tile_at(node, vector)
                            : join({vector, {ir.image(node.property("image").id)}});
    return ir.call(Opcode::image_texture, join({place, settings}));
  };

  if (!(blend > 0)) return texel(kernel::kFacingSide);
  Words total(4);
  for (uint32_t axis = 0; axis < 3; ++axis) {
    total = ir.call(Opcode::add_box_side, join({total, texel(axis), slice(side(axis), 3, 1)}));
  }
  return total;
}

}  // namespace kiln::shader
