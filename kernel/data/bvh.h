#pragma once

#include "kernel/base/transform.h"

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

// Stored in leaf order: in world space when merged, else in its mesh's space.
struct alignas(16) Triangle {
  float3 a;
  uint32_t primitive;  // Its number in its mesh.
  float3 b;
  uint32_t instance;  // kNone unless merged.
  float3 c;
  uint32_t slot_and_visibility;

  KERNEL_FN uint32_t slot() const { return slot_and_visibility >> 8; }
};

// Beside each Triangle: its packed corner normals, in its mesh's space.
struct alignas(16) TriangleNormals {
  uint32_t a, b, c;
  uint32_t smooth;
};

struct BvhView {
  const BvhNode* nodes;  // The root is first.
  const Triangle* triangles;
};

}  // namespace kiln::kernel
