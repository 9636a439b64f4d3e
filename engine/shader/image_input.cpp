// The look-ups that take more than one operation: box projection, and the texture cache.

#include <functional>

#include "engine/shader/inputs.h"
#include "kernel/nodes/all.h"

namespace kiln::shader {

using kernel::Opcode;

namespace {

using Coordinates = std::function<Words(NodeReader&)>;

// The members of CachedImageIn after its look-up. A bump's three heights share them.
Words derivatives_of(NodeReader& node, const Coordinates& coordinates) {
  const Words offsets = node.ir().call(Opcode::derivative_offsets, {});
  const size_t half = offsets.size() / 2;
  Words found;
  for (NodeReader reader :
       {node.at_offset(Words(half)), node.for_derivative(slice(offsets, 0, half)),
        node.for_derivative(slice(offsets, half, half))})
    found = join({found, slice(coordinates(reader), 0, 2)});
  return found;
}

Words texel_at(NodeReader& node, const Coordinates& coordinates, bool picks_tile) {
  Ir& ir = node.ir();
  const Words vector = coordinates(node);
  static_assert(sizeof(kernel::ImageIn) == sizeof(kernel::float3) + 4 * sizeof(uint32_t));
  const Words look_up = join(
      {picks_tile ? tile_at(node, vector) : join({vector, {ir.image(node.property("image").id)}}),
       {Word::of_bits(node.menu("interpolation", menu_items(kernel::ImageInterpolation{}))),
        Word::of_bits(node.menu("extension", menu_items(kernel::ImageExtension{}))),
        Word::of_bits(node.is_used("Alpha") ? 1 : 0)}});
  if (!node.reads_texture_cache()) return ir.call(Opcode::image_texture, look_up);
  return ir.call(Opcode::cached_image_texture, join({look_up, derivatives_of(node, coordinates)}));
}

}  // namespace

Words cached_image(NodeReader& node, Implicit fallback) {
  return texel_at(
      node, [&](NodeReader& reader) { return image_coordinates_of(reader, fallback); },
      node.has("tiles"));
}

Words box_projected_image(NodeReader& node) {
  Ir& ir = node.ir();
  const float blend = node.number("projection_blend");
  const auto side = [&](NodeReader& reader, uint32_t axis) {
    return ir.call(Opcode::box_side, join({reader.texture_vector(Implicit::Uv),
                                           ir.call(Opcode::object_normal, node.normal()),
                                           {Word::of(blend), Word::of_bits(axis)}}));
  };
  const auto texel = [&](uint32_t axis) {
    return texel_at(
        node, [&](NodeReader& reader) { return slice(side(reader, axis), 0, 3); },
        node.has("tiles") && node.version().has(Behaviour::BoxProjectionReadsTiles));
  };

  if (!(blend > 0)) return texel(kernel::kFacingSide);
  Words total(4);
  for (uint32_t axis = 0; axis < 3; ++axis) {
    total =
        ir.call(Opcode::add_box_side, join({total, texel(axis), slice(side(node, axis), 3, 1)}));
  }
  return total;
}

}  // namespace kiln::shader
