#pragma once

// The software tracer's tree, and its own copy of the primitives. engine/accel builds both.

#include "kernel/data/primitives.h"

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
  uint32_t first_leaf;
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

// Stored in leaf order: in world space when merged, else in its mesh's space. The steps of one that
// deforms follow at the same distances as in its mesh.
struct alignas(16) LeafTriangle {
  float3 a;
  uint32_t primitive;
  float3 b;
  uint32_t instance;  // kNone unless merged.
  float3 c;
  PrimitiveLabel label;  // With the kinds of ray that hit it in the low byte.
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

// Stands where a LeafTriangle would, for the other primitives. A sphere's ends are the same.
struct alignas(16) LeafSegment {
  float3 a;
  uint32_t primitive;
  float3 b;
  uint32_t curve;  // Or the number of its point.
  float radius_a, radius_b;
  uint32_t tangents;  // The curve's at both ends, coarsely. Neighbours meet across them.
  PrimitiveLabel label;
};

}  // namespace kiln::kernel
