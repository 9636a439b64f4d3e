#include "engine/shader/displacement_bump.h"

#include "engine/shader/inputs.h"
#include "kernel/nodes/all.h"

namespace kiln::shader {
namespace {

using kernel::Opcode;

template <typename Menu>
Word item(Menu value) {
  return Word::of_bits(static_cast<uint32_t>(value));
}

Words to_world(Ir& ir, const Words& vector, kernel::VectorKind kind) {
  return ir.call(
      Opcode::vector_transform,
      join({vector, {item(kind), item(kernel::Space::OBJECT), item(kernel::Space::WORLD)}}));
}

// In the object's space. Curves and points are never displaced, and stay where they are.
Words undisplaced_position(Ir& ir, const Words& offset) {
  const Word attribute = ir.attribute({AttributeKind::Named, kUndisplaced});
  const Words stored = ir.call(Opcode::point_attribute, join({offset, {attribute}}));
  const Words now = ir.call(Opcode::object_position, ir.call(Opcode::point_position, offset));
  return ir.call(Opcode::position_if_found, join({slice(stored, 0, 3), {stored.back()}, now}));
}

Words difference(Ir& ir, const Words& from, const Words& to) {
  const Words inputs = join({to, from, Words(4), {item(kernel::VectorOperation::SUBTRACT)}});
  return slice(ir.call(Opcode::vector_math, inputs), 0, 3);
}

}  // namespace

Words bump_of_displacement(NodeReader& output) {
  Ir& ir = output.ir();
  const Words normal = output.normal();
  const Words vectors = read_for_bump(output, "Displacement", 3);
  const Words heights = ir.call(Opcode::displacement_heights, join({normal, vectors}));
  return ir.call(Opcode::bump,
                 join({normal, heights, {Word::of(1), Word::of(1)}, bump_filter_width_of(output)}));
}

Words bump_of_displaced_surface(NodeReader& output) {
  Ir& ir = output.ir();
  const Words steps = ir.call(Opcode::bump_offsets, bump_filter_width_of(output));
  const size_t size = steps.size() / 2;
  const Words here = ir.call(Opcode::point_position, Words(size));
  Words places, vectors;
  for (const Words& step : {Words(size), slice(steps, 0, size), slice(steps, size, size)}) {
    const Words place = undisplaced_position(ir, step);
    const Words way = difference(ir, here, to_world(ir, place, kernel::VectorKind::POINT));
    const Words offset = join({way, slice(step, 3, size - 3)});
    places = join({places, place});
    vectors = join({vectors, output.at_offset(offset).input("Displacement", 3)});
  }
  const Words heights = ir.call(Opcode::displacement_heights, join({output.normal(), vectors}));
  // Cycles sets heights in the world against steps in the object, so its scale changes the slope.
  const Words normal = ir.call(Opcode::object_normal, output.normal());
  return to_world(ir, ir.call(Opcode::displaced_bump, join({normal, heights, places})),
                  kernel::VectorKind::NORMAL);
}

}  // namespace kiln::shader
