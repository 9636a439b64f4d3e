#pragma once

// All that differs between the CUDA and the host compiler, apart from base/warp.h.

#ifdef __CUDACC__
#define KERNEL_FN __device__ __forceinline__
// For large functions: the compiler's time grows faster than a function's size. Pass by value.
#ifdef KILN_OPTIX
#define KERNEL_OUTLINED KERNEL_FN
#else
#define KERNEL_OUTLINED inline __device__ __noinline__
#endif
// For a hot loop: inlines all that it calls, as KERNEL_FN does on the GPU.
#define KERNEL_FLAT KERNEL_FN
#define KERNEL_OUTLINED_FLAT KERNEL_OUTLINED
#define KERNEL_TABLE static __device__ const
#define KERNEL_UNROLL _Pragma("unroll")
#define KERNEL_NO_UNROLL _Pragma("unroll 1")
#else
#include <math.h>  // NOLINT(modernize-deprecated-headers): the names that CUDA has built in.
#define KERNEL_FN inline
#define KERNEL_OUTLINED inline
#define KERNEL_FLAT __attribute__((flatten)) inline
#define KERNEL_OUTLINED_FLAT __attribute__((flatten, noinline)) inline
#define KERNEL_TABLE inline constexpr
#define KERNEL_UNROLL _Pragma("GCC unroll 32")
#define KERNEL_NO_UNROLL
#endif

namespace kiln::kernel {

using uint8_t = unsigned char;
using uint16_t = unsigned short;
using uint32_t = unsigned int;
using int32_t = int;
using uint64_t = decltype(sizeof(0));  // The host's: Windows' long has only 32 bits.

constexpr uint32_t kNone = 0xFFFFFFFFU;

template <typename To, typename From>
KERNEL_FN To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
#ifdef __CUDACC__
  memcpy(&to, &from, sizeof(To));
#else
  __builtin_memcpy(static_cast<void*>(&to), &from, sizeof(To));
#endif
  return to;
}

KERNEL_FN uint32_t as_uint(float value) { return bit_cast<uint32_t>(value); }
KERNEL_FN float as_float(uint32_t bits) { return bit_cast<float>(bits); }

#ifdef __CUDACC__

KERNEL_FN uint32_t bit_count(uint32_t bits) { return __popc(bits); }
KERNEL_FN uint32_t highest_bit(uint32_t bits) { return 31 - __clz(bits); }
KERNEL_FN uint32_t lowest_bit(uint32_t bits) { return __ffs(bits) - 1; }
KERNEL_FN uint32_t reverse_bits(uint32_t bits) { return __brev(bits); }
// Of the exponent's five low bits. The compiler does not turn a product with it into a shift.
KERNEL_FN uint32_t power_of_two(uint32_t exponent) { return __funnelshift_l(0, 1, exponent); }
KERNEL_FN float inverse_sqrt(float value) { return rsqrtf(value); }
// One fixed order of operations, so that equal inputs round equally wherever it is inlined.
KERNEL_FN float multiply_add(float a, float b, float c) { return __fmaf_rn(a, b, c); }
KERNEL_FN float rounded_product(float a, float b) { return __fmul_rn(a, b); }
// Correctly rounded even under fast maths, for results that are floored or hashed.
KERNEL_FN float exact_divide(float a, float b) { return __fdiv_rn(a, b); }
KERNEL_FN float min(float a, float b) { return fminf(a, b); }
KERNEL_FN float max(float a, float b) { return fmaxf(a, b); }

KERNEL_FN float half_to_float(uint16_t half) {
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(half));
  return value;
}

KERNEL_FN uint32_t atomic_add(uint32_t* target, uint32_t value) { return atomicAdd(target, value); }
KERNEL_FN void atomic_add(float* target, float value) { atomicAdd(target, value); }
KERNEL_FN void atomic_add(uint64_t* target, uint64_t value) {
  atomicAdd(reinterpret_cast<unsigned long long*>(target), value);
}
KERNEL_FN void atomic_or(uint32_t* target, uint32_t bits) { atomicOr(target, bits); }
KERNEL_FN void atomic_max(uint32_t* target, uint32_t value) { atomicMax(target, value); }
KERNEL_FN uint32_t atomic_exchange(uint32_t* target, uint32_t value) {
  return atomicExch(target, value);
}
// Stores `value` if the target is 0. Returns what the target holds then.
KERNEL_FN uint32_t atomic_claim(uint32_t* target, uint32_t value) {
  const uint32_t holder = atomicCAS(target, 0, value);
  return holder == 0 ? value : holder;
}
KERNEL_FN uint32_t atomic_load(const uint32_t* source) {
  return *static_cast<const volatile uint32_t*>(source);
}

// Reads data that no running kernel writes, in the widest pieces that its alignment allows.
template <typename T>
KERNEL_FN T load(const T* source) {
  if constexpr (alignof(T) >= 16) {
    ::uint4 pieces[sizeof(T) / 16];
    KERNEL_UNROLL
    for (int i = 0; i < sizeof(T) / 16; ++i) {
      pieces[i] = __ldg(reinterpret_cast<const ::uint4*>(source) + i);
    }
    return bit_cast<T>(pieces);
  } else if constexpr (alignof(T) == 8 && sizeof(T) == 8) {
    return bit_cast<T>(__ldg(reinterpret_cast<const ::uint2*>(source)));
  } else {
    uint32_t pieces[sizeof(T) / 4];
    KERNEL_UNROLL
    for (int i = 0; i < sizeof(T) / 4; ++i) {
      pieces[i] = __ldg(reinterpret_cast<const uint32_t*>(source) + i);
    }
    return bit_cast<T>(pieces);
  }
}

#else

KERNEL_FN uint32_t bit_count(uint32_t bits) { return __builtin_popcount(bits); }
KERNEL_FN uint32_t highest_bit(uint32_t bits) { return 31 - __builtin_clz(bits); }
KERNEL_FN uint32_t lowest_bit(uint32_t bits) { return __builtin_ctz(bits); }
KERNEL_FN uint32_t reverse_bits(uint32_t bits) {
  bits = __builtin_bswap32(bits);
  bits = (bits & 0x0F0F0F0FU) << 4 | (bits >> 4 & 0x0F0F0F0FU);
  bits = (bits & 0x33333333U) << 2 | (bits >> 2 & 0x33333333U);
  return (bits & 0x55555555U) << 1 | (bits >> 1 & 0x55555555U);
}
KERNEL_FN uint32_t power_of_two(uint32_t exponent) { return 1U << exponent % 32; }
KERNEL_FN float inverse_sqrt(float value) { return 1.0f / sqrtf(value); }
KERNEL_FN float multiply_add(float a, float b, float c) { return a * b + c; }
KERNEL_FN float rounded_product(float a, float b) { return a * b; }
KERNEL_FN float exact_divide(float a, float b) { return a / b; }
// A NaN in `a` gives `b`, as on the GPU.
KERNEL_FN float min(float a, float b) { return a < b ? a : b; }
KERNEL_FN float max(float a, float b) { return a > b ? a : b; }

// For finite values: moves the bits into place and lets a product correct the exponent.
KERNEL_FN float half_to_float(uint16_t half) {
  return as_float((half & 0x8000U) << 16 | (half & 0x7FFFU) << 13) * 0x1p112f;
}

KERNEL_FN uint32_t atomic_add(uint32_t* target, uint32_t value) {
  return __atomic_fetch_add(target, value, __ATOMIC_RELAXED);
}
KERNEL_FN void atomic_add(float* target, float value) {
  float seen;
  __atomic_load(target, &seen, __ATOMIC_RELAXED);
  float sum = seen + value;
  while (
      !__atomic_compare_exchange(target, &seen, &sum, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    sum = seen + value;
  }
}
KERNEL_FN void atomic_add(uint64_t* target, uint64_t value) {
  __atomic_fetch_add(target, value, __ATOMIC_RELAXED);
}
KERNEL_FN void atomic_max(uint32_t* target, uint32_t value) {
  uint32_t seen = __atomic_load_n(target, __ATOMIC_RELAXED);
  while (seen < value && !__atomic_compare_exchange_n(target, &seen, value, true, __ATOMIC_RELAXED,
                                                      __ATOMIC_RELAXED)) {
  }
}
KERNEL_FN uint32_t atomic_exchange(uint32_t* target, uint32_t value) {
  return __atomic_exchange_n(target, value, __ATOMIC_RELAXED);
}
KERNEL_FN void atomic_or(uint32_t* target, uint32_t bits) {
  __atomic_fetch_or(target, bits, __ATOMIC_RELAXED);
}
KERNEL_FN uint32_t atomic_claim(uint32_t* target, uint32_t value) {
  uint32_t holder = 0;
  __atomic_compare_exchange_n(target, &holder, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return holder == 0 ? value : holder;
}
KERNEL_FN uint32_t atomic_load(const uint32_t* source) {
  return __atomic_load_n(source, __ATOMIC_RELAXED);
}

template <typename T>
KERNEL_FN const T& load(const T* source) {
  return *source;
}

#endif

}  // namespace kiln::kernel
