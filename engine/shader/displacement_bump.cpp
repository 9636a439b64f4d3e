#include "engine/shader/displacement_bump.h"

#include <array>

#include "engine/shader/inputs.h"
#include "kernel/nodes/all.h"

namespace kiln::shader {
namespace {

using kernel::Opcode;
using VectorOp = kernel::VectorOperation;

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

Words calculate(Ir& ir, VectorOp operation, const Words& a, const Words& b,
                const Words& c = Words(3)) {
  const Words out = ir.call(Opcode::vector_math, join({a, b, c, Words(1), {item(operation)}}));
  return operation == VectorOp::DISTANCE ? Words(3, out[3]) : slice(out, 0, 3);
}

// The lengths of the two steps from the first place, together.
Words reach_of(Ir& ir, const std::array<Words, 3>& places) {
  return calculate(ir, VectorOp::ADD, calculate(ir, VectorOp::DISTANCE, places[0], places[1]),
                   calculate(ir, VectorOp::DISTANCE, places[0], places[2]));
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
  const std::array<Words, 3> offsets = {Words(size), slice(steps, 0, size),
                                        slice(steps, size, size)};
  std::array<Words, 3> places, in_world, in_space;
  for (size_t i = 0; i < 3; ++i) {
    places[i] = undisplaced_position(ir, offsets[i]);
    in_world[i] = to_world(ir, places[i], kernel::VectorKind::POINT);
    in_space[i] = slice(offsets[i], 0, 3);
  }
  // As in Cycles, steps through space keep to the displaced face. Cycles 4 gives them the old
  // length.
  const Words stretch =
      output.version().has(Behaviour::BumpsUndisplacedNormals)
          ? Words(3, Word::of(1))
          : calculate(ir, VectorOp::DIVIDE, reach_of(ir, in_world), reach_of(ir, in_space));
  const Words back =
      calculate(ir, VectorOp::SUBTRACT, in_world[0], ir.call(Opcode::point_position, offsets[0]));
  Words vectors;
  for (size_t i = 0; i < 3; ++i) {
    const Words way = calculate(ir, VectorOp::MULTIPLY_ADD, in_space[i], stretch, back);
    const Words offset = join({way, slice(offsets[i], 3, size - 3)});
    vectors = join({vectors, output.at_offset(offset).input("Displacement", 3)});
  }
  const Words heights = ir.call(Opcode::displacement_heights, join({output.normal(), vectors}));
  // Cycles sets heights in the world against steps in the object, so its scale changes the slope.
  const Words normal = ir.call(Opcode::object_normal, output.normal());
  return to_world(
      ir, ir.call(Opcode::displaced_bump, join({normal, heights, places[0], places[1], places[2]})),
      kernel::VectorKind::NORMAL);
}

}  // namespace kiln::shader
