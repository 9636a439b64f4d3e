#pragma once

// A ray against the eight boxes of one node.

#include "kernel/trace/intersect.h"

namespace kiln::kernel {

// Where a ray meets the planes of a node's grid along one axis: plane q at q * step + offset.
// The two offsets are widened by more than their rounding errors, so that no box is missed.
struct Slab {
  float step, near_offset, far_offset;
};

constexpr float kOffsetMargin = 0x1p-20f;
constexpr float kStepMargin = 0x1p-7f;

#ifdef __CUDACC__
// A byte becomes a float by being placed in the mantissa of 2^15, since a conversion would run at
// a quarter of the rate. These two ways to do that keep different units of the GPU busy.
constexpr float kGridBias = 32768;

KERNEL_FN uint32_t by_permuting(uint32_t bytes, uint32_t byte) {
  return __byte_perm(bytes, as_uint(kGridBias), 0x7604 + byte * 16);
}

KERNEL_FN uint32_t by_product(uint32_t bytes, uint32_t byte) {
  const uint32_t factors = 256U << byte % 2 * 16;
  uint32_t sum;  // NVRTC 12.0 lacks the intrinsics.
  if (byte < 2)
    asm("dp2a.lo.u32.u32 %0, %1, %2, %3;"
        : "=r"(sum)
        : "r"(factors), "r"(bytes), "r"(as_uint(kGridBias)));
  else
    asm("dp2a.hi.u32.u32 %0, %1, %2, %3;"
        : "=r"(sum)
        : "r"(factors), "r"(bytes), "r"(as_uint(kGridBias)));
  return sum;
}
#else
constexpr float kGridBias = 0;
#endif

KERNEL_FN Slab slab(float node_origin, uint32_t exponent_bits, float ray_origin, float inverse) {
  const float step = as_float(exponent_bits & 0x7F800000U) * inverse;
  const float offset = (node_origin - ray_origin) * inverse;
  const float margin = fabsf(offset) * kOffsetMargin + fabsf(step) * kStepMargin;
  const float biased = offset - kGridBias * step;
  return {step, biased - margin, biased + margin};
}

// The bits of BvhNode::contents that belong to slots whose box the ray meets. `t_min` is not
// negative.
KERNEL_FN uint32_t intersect_node(const TraceRay& ray, const BvhNode& node, float t_min,
                                  float t_max) {
  const Slab slabs[3] = {slab(node.origin.x, node.exponents << 23, ray.origin.x, ray.inverse.x),
                         slab(node.origin.y, node.exponents << 15, ray.origin.y, ray.inverse.y),
                         slab(node.origin.z, node.exponents << 7, ray.origin.z, ray.inverse.z)};
  uint32_t hits = 0;
  KERNEL_UNROLL
  for (uint32_t half = 0; half < 2; ++half) {
    uint32_t near[3], far[3];
    KERNEL_UNROLL
    for (uint32_t axis = 0; axis < 3; ++axis) {
      const bool positive = (ray.octant >> axis & 1) != 0;
      near[axis] = positive ? node.axes[axis].low[half] : node.axes[axis].high[half];
      far[axis] = positive ? node.axes[axis].high[half] : node.axes[axis].low[half];
    }
#ifdef __CUDACC__
    KERNEL_UNROLL
    for (uint32_t byte = 0; byte < 4; ++byte) {
      // Compared as integers, which Hopper and later do three at a time. Only the order among
      // negative distances is lost, and any of those is behind `t_min`.
      const auto distance = [&](uint32_t plane, float step, float offset) {
        return int32_t(as_uint(as_float(plane) * step + offset));
      };
      auto enter = int32_t(as_uint(t_min));
      auto leave = int32_t(as_uint(t_max));
      KERNEL_UNROLL
      for (uint32_t axis = 0; axis < 3; ++axis) {
        const Slab& along = slabs[axis];
        enter = ::max(enter, distance(by_product(near[axis], byte), along.step, along.near_offset));
        leave = ::min(leave, distance(by_permuting(far[axis], byte), along.step, along.far_offset));
      }
      const uint32_t slot = half * 4 + byte;
      if (enter <= leave) hits |= slot_bits(slot);
    }
#else
    using Floats = float __attribute__((vector_size(16)));
    using Integers = int32_t __attribute__((vector_size(16)));
    const auto planes = [](uint32_t bytes) {
      const Integers spread = (int32_t(bytes) + Integers{}) & Integers{255, 255 << 8, 255 << 16, 0};
      const Integers last = {0, 0, 0, int32_t(bytes >> 24)};
      return __builtin_convertvector(spread | last, Floats) * Floats{1, 0x1p-8f, 0x1p-16f, 1};
    };
    Floats enter = t_min + Floats{};
    Floats leave = t_max + Floats{};
    KERNEL_UNROLL
    for (uint32_t axis = 0; axis < 3; ++axis) {
      const Floats first = planes(near[axis]) * slabs[axis].step + slabs[axis].near_offset;
      const Floats last = planes(far[axis]) * slabs[axis].step + slabs[axis].far_offset;
      enter = first > enter ? first : enter;
      leave = last < leave ? last : leave;
    }
    const Integers inner = Integers{1, 2, 4, 8} << (24 + 4 * half);
    const Integers bits =
        (enter <= leave) & (inner | Integers{7, 7 << 3, 7 << 6, 7 << 9} << (12 * half));
    hits |= uint32_t(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
  }
  return hits & node.contents;
}

}  // namespace kiln::kernel
