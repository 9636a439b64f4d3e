#pragma once

#include "kernel/data/motion.h"

namespace kiln::kernel {

constexpr uint32_t kBvhWidth = 8;
constexpr uint32_t kMaxLeafTriangles = 3;
constexpr uint32_t kTriangleBits = 0x00FFFFFF;
constexpr uint32_t kMaxBvhDepth = 30;  // Of each of the two levels.

// Eight boxes on an 8-bit grid, after Ylitie, Karras and Laine, "Efficient Incoherent Ray Traversal
// on GPUs Through Compressed Wide BVHs", 2017. Bit k of a slot's number says on which side of the
// centre the child lies along axis k, which orders the children for a ray without sorting.
struct alignas(16) BvhNode {
  float3 origin;
  uint32_t exponents;  // Of the cell size: a byte for each axis. 0 marks an InstanceNode.
  uint32_t first_child;
  uint32_t first_triangle;
  // Bit 24 + s: slot s is a node. Bits 3s to 3s + 2: it has a first, second, third triangle.
  uint32_t contents;
  uint32_t unused;
  struct Axis {
    uint32_t low[2];  // A byte for each slot.
    uint32_t high[2];
  } axes[3];
};

// The bits of BvhNode::contents that belong to a slot.
constexpr uint32_t slot_bits(uint32_t slot) { return 7U << 3 * slot | 1U << (24 + slot); }

// Stands where a node would, so that instances are visited front to back like any other child.
struct alignas(16) InstanceNode {
  uint32_t root;
  uint32_t instance;
  uint32_t visibility;
  uint32_t exponents;  // Always 0.
  Transform to_object;
  uint32_t unused[4];
};
static_assert(sizeof(BvhNode) == 80 && sizeof(InstanceNode) == sizeof(BvhNode));

// A joint is a sphere on a curve. The last three are straight pieces of curves. An open tube is
// near an end of its curve, through which its inside shows.
enum class Primitive : uint32_t { Triangle, Sphere, Joint, Ribbon, Tube, OpenTube };

// What a scene holds, and so what a kernel must be able to trace. Each includes those before it.
// The last is for rays that look for the inside of things, and pass through curves and points.
enum class Shapes : uint32_t { Triangles, Curves, Moving, MovingTriangles };

KERNEL_FN uint32_t slot_in(uint32_t slot_and_visibility) {
  return slot_and_visibility >> 8 & 0xFFFF;
}
KERNEL_FN Primitive kind_in(uint32_t slot_and_visibility) {
  return Primitive(slot_and_visibility >> 24);
}

// Stored in leaf order: in world space when merged, else in its mesh's space.
struct alignas(16) Triangle {
  float3 a;
  uint32_t primitive;  // Its number in its mesh.
  float3 b;
  uint32_t instance;  // kNone unless merged.
  float3 c;
  uint32_t slot_and_visibility;  // The top byte is the Primitive.

  KERNEL_FN uint32_t slot() const { return slot_in(slot_and_visibility); }
  KERNEL_FN Primitive kind() const { return kind_in(slot_and_visibility); }
};

// An octahedral direction in 16 bits, right to about a degree.
KERNEL_FN uint32_t pack_coarsely(float3 direction) {
  const float3 a = direction / max(sum(abs(direction)), 1e-30f);
  const float x = a.z >= 0 ? a.x : copysignf(1 - fabsf(a.y), a.x);
  const float y = a.z >= 0 ? a.y : copysignf(1 - fabsf(a.x), a.y);
  return uint32_t(x * 127 + 127.5f) | uint32_t(y * 127 + 127.5f) << 8;
}

// Of the low 16 bits, and not normalised.
KERNEL_FN float3 unpack_coarse(uint32_t packed) {
  const float x = float(packed & 255) - 127, y = float(packed >> 8 & 255) - 127;
  const float z = 127 - fabsf(x) - fabsf(y);
  const float fold = max(-z, 0.0f);
  return {x - copysignf(fold, x), y - copysignf(fold, y), z};
}

// Stands where a Triangle would, for the other primitives. A sphere's ends are the same.
struct alignas(16) Piece {
  float3 a;
  uint32_t primitive;  // The number of its point or its whole curve.
  float3 b;
  uint32_t instance;  // Always kNone.
  float radius_a, radius_b;
  uint32_t tangents;  // The curve's at both ends, coarsely. Neighbours meet across them.
  uint32_t slot_and_visibility;

  KERNEL_FN Primitive kind() const { return kind_in(slot_and_visibility); }
};

// A piece whose end is cut at a slant reaches no farther from its axis than so many radii.
constexpr float kMiterReach = 1.1f;

// Beside each Piece of a curve, where TriangleNormals would be.
struct alignas(16) PieceOfCurve {
  uint32_t tangent_a, tangent_b;  // Packed.
  uint32_t vertex;                // It lies between this one and the next,
  uint8_t index, count;           // as one of so many pieces.
  uint16_t leans;  // Its normals lean with its taper, as only those of Cycles' linear curves do.
};

// Beside each Triangle: its packed corner normals, in its mesh's space.
struct alignas(16) TriangleNormals {
  uint32_t a, b, c;
  uint32_t smooth;
};

struct BvhView {
  const BvhNode* nodes;  // The root is first.
  const Triangle* triangles;
  const Motion* motions = nullptr;  // For each instance; null when none moves.
  const Pose* poses = nullptr;
  uint32_t blurs = 0;  // Otherwise motion only serves the Vector pass.
};

}  // namespace kiln::kernel
