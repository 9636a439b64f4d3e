#pragma once

#include "kernel/trace/intersect_node.h"

#if defined(__x86_64__) && !defined(__CUDACC__)
#include <immintrin.h>

namespace kiln::kernel {

// For each set of slots, their bits in BvhNode::contents.
struct SlotBits {
  uint32_t of[1 << kBvhWidth] = {};

  constexpr SlotBits() {
    for (uint32_t slots = 0; slots < 1 << kBvhWidth; ++slots) {
      for (uint32_t slot = 0; slot < kBvhWidth; ++slot)
        of[slots] |= (slots >> slot & 1) * slot_bits(slot);
    }
  }
};
inline constexpr SlotBits kSlotBits;

// What intersect_node() gives, with the three slabs in one vector and the eight boxes in another.
[[gnu::target("avx2")]] inline uint32_t intersect_node_avx2(const TraceRay& ray,
                                                            const BvhNode& node, float t_min,
                                                            float t_max) {
  // The fourth lane is cleared, as what follows a float3 may be a slow, denormal number.
  const __m128 zero = _mm_setzero_ps(), sign = _mm_set1_ps(-0.0f);
  const __m128 inverse = _mm_loadu_ps(&ray.inverse.x);
  const __m128 origin = _mm_blend_ps(_mm_loadu_ps(&node.origin.x), zero, 8);
  const __m128i exponents = _mm_cvtepu8_epi32(_mm_cvtsi32_si128(int32_t(node.exponents)));
  const __m128 step = _mm_castsi128_ps(_mm_slli_epi32(exponents, 23)) * inverse;
  const __m128 offset = (origin - _mm_loadu_ps(&ray.origin.x)) * inverse;
  const __m128 margin =
      _mm_andnot_ps(sign, offset) * kOffsetMargin + _mm_andnot_ps(sign, step) * kStepMargin;
  const __m128 offsets[2] = {offset - margin, offset + margin};

  __m256 enter = _mm256_set1_ps(t_min), leave = _mm256_set1_ps(t_max);
  KERNEL_UNROLL
  for (uint32_t axis = 0; axis < 3; ++axis) {
    const auto* bytes = reinterpret_cast<const char*>(&node.axes[axis]);
    const uint32_t far_at = (ray.octant >> axis & 1) * kBvhWidth;
    const __m256 near =
        _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadu_si64(bytes + (kBvhWidth - far_at))));
    const __m256 far = _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadu_si64(bytes + far_at)));
    enter = _mm256_max_ps(near * step[axis] + offsets[0][axis], enter);
    leave = _mm256_min_ps(far * step[axis] + offsets[1][axis], leave);
  }
  return kSlotBits.of[_mm256_movemask_ps(_mm256_cmp_ps(enter, leave, _CMP_LE_OQ))] & node.contents;
}

}  // namespace kiln::kernel
#endif
