#pragma once

// Threads that run in step. On the CPU a warp is one thread, and each thread has its own queues.
// OptiX moves threads between warps at will, so there a warp is one thread too.

#include "kernel/base/platform.h"

namespace kiln::kernel {

#if defined(__CUDACC__) && !defined(KILN_OPTIX)

constexpr uint32_t kWarpSize = 32;

// How many lanes vote yes. All lanes of the warp must call it together.
KERNEL_FN uint32_t warp_count(bool vote) { return bit_count(__ballot_sync(kNone, vote)); }

// In a stage with a thread for each item. The CPU's one thread keeps a note of it.
KERNEL_FN uint32_t own_item(const uint32_t* /*note*/) {
  return blockIdx.x * blockDim.x + threadIdx.x;
}

// All threads of the block that have not ended must call it.
KERNEL_FN void wait_for_block() { __syncthreads(); }

// Reserves the next place in a queue, with one atomic operation for all these lanes.
KERNEL_FN uint32_t append_together(uint32_t* size, uint32_t lanes) {
  const uint32_t lane = threadIdx.x % kWarpSize;
  const uint32_t leader = highest_bit(lanes);
  uint32_t first = 0;
  if (lane == leader) first = atomicAdd(size, bit_count(lanes));
  return __shfl_sync(lanes, first, leader) + bit_count(lanes & ((1U << lane) - 1));
}

// The active lanes that have the same pointer.
KERNEL_FN uint32_t lanes_sharing(const void* pointer) {
  return __match_any_sync(__activemask(), reinterpret_cast<unsigned long long>(pointer));
}

// Reserves the next place in a queue, which is the same for all lanes.
KERNEL_FN uint32_t append(uint32_t* size) { return append_together(size, __activemask()); }

// The same, where each lane may have a queue of its own.
KERNEL_FN uint32_t append_to_any(uint32_t* size) {
  return append_together(size, lanes_sharing(size));
}

// Lowers each target to its value, if that is less.
template <int kCount>
KERNEL_FN void keep_least(uint32_t (&targets)[kCount], const uint32_t (&values)[kCount]) {
  const bool together = lanes_sharing(targets) == kNone;
  KERNEL_UNROLL
  for (int i = 0; i < kCount; ++i) {
    uint32_t least = values[i];
    if (together) {
      KERNEL_UNROLL
      for (uint32_t step = 1; step < kWarpSize; step *= 2)
        least = ::min(least, __shfl_xor_sync(kNone, least, step));
    }
    const bool writes = !together || threadIdx.x % kWarpSize == 0;
    if (writes && least < atomic_load(targets + i)) atomicMin(targets + i, least);
  }
}

#else

constexpr uint32_t kWarpSize = 1;
KERNEL_FN uint32_t warp_count(bool vote) { return vote ? 1 : 0; }
KERNEL_FN uint32_t own_item(const uint32_t* note) { return *note; }
KERNEL_FN void wait_for_block() {}
#ifdef KILN_OPTIX
KERNEL_FN uint32_t append(uint32_t* size) { return atomic_add(size, 1); }
#else
KERNEL_FN uint32_t append(uint32_t* size) { return (*size)++; }
#endif
KERNEL_FN uint32_t append_to_any(uint32_t* size) { return append(size); }

template <int kCount>
KERNEL_FN void keep_least(uint32_t (&targets)[kCount], const uint32_t (&values)[kCount]) {
  for (int i = 0; i < kCount; ++i) targets[i] = values[i] < targets[i] ? values[i] : targets[i];
}

#endif

}  // namespace kiln::kernel
