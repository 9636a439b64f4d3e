#pragma once

// Threads that run in step. On the CPU a warp is one thread, and each thread has its own queues.

#include "kernel/base/platform.h"

namespace kiln::kernel {

#ifdef __CUDACC__

constexpr uint32_t kWarpSize = 32;

// How many lanes vote yes. All lanes of the warp must call it together.
KERNEL_FN uint32_t warp_count(bool vote) { return bit_count(__ballot_sync(kNone, vote)); }

// All threads of the block that have not ended must call it.
KERNEL_FN void wait_for_block() { __syncthreads(); }

// Reserves the next place in a queue, with one atomic operation for the lanes that ask together.
KERNEL_FN uint32_t append(uint32_t* size) {
  const uint32_t lanes = __activemask();
  const uint32_t lane = threadIdx.x % kWarpSize;
  const uint32_t leader = highest_bit(lanes);
  uint32_t first = 0;
  if (lane == leader) first = atomicAdd(size, bit_count(lanes));
  return __shfl_sync(lanes, first, leader) + bit_count(lanes & ((1U << lane) - 1));
}

#else

constexpr uint32_t kWarpSize = 1;
KERNEL_FN uint32_t warp_count(bool vote) { return vote ? 1 : 0; }
KERNEL_FN void wait_for_block() {}
KERNEL_FN uint32_t append(uint32_t* size) { return (*size)++; }

#endif

}  // namespace kiln::kernel
