#pragma once

#include "kernel/stages/stage.h"

namespace kiln::kernel::stages {

// Lists the paths to shade so that a warp runs one program. Each run of paths is sorted on its own,
// by one block in shared memory: that needs no pass over the whole queue, and keeps neighbours
// together for the caches.
struct sort_surfaces {
  static KERNEL_FN uint32_t list_of(const Queues& queues, uint32_t key) {
    return key < kKeysPerList && queues.surfaces[0] != nullptr ? 0 : 1;
  }

#ifdef __CUDACC__
  static KERNEL_FN void run(const Launch& launch) {
    __shared__ uint32_t places[kSortKeys];
    const Queues& queues = launch.queues;
    const uint32_t count = queues.counters->paths;
    // With many materials, only a long run gives a block of the shading kernel a single one.
    constexpr uint32_t kPathsPerKey = 2048;
    const uint32_t run = clamp(launch.scene.sort_key_count, 4U, 64U) * kPathsPerKey;
    for (uint32_t first = blockIdx.x * run; first < count; first += gridDim.x * run) {
      const uint32_t end = min(first + run, count);
      for (uint32_t key = threadIdx.x; key < kSortKeys; key += KILN_THREADS) places[key] = 0;
      __syncthreads();
      take_places(queues, first, end, places, [](uint32_t, uint32_t, uint32_t) {});
      __syncthreads();
      if (threadIdx.x < kWarpSize) count_to_places(places, queues);
      __syncthreads();
      take_places(queues, first, end, places, [&](uint32_t item, uint32_t key, uint32_t place) {
        queues.surfaces[list_of(queues, key)][place] = item;
      });
      __syncthreads();
    }
  }

  // Gives each of these paths the next place of its key.
  template <typename Use>
  static KERNEL_FN void take_places(const Queues& queues, uint32_t first, uint32_t end,
                                    uint32_t* places, const Use& use) {
    constexpr uint32_t kPerThread = 8;
    const uint32_t lane = threadIdx.x % kWarpSize;
    for (; first < end; first += kPerThread * KILN_THREADS) {
      // A warp takes neighbours, so that they stay together in the list.
      const uint32_t own = first + (threadIdx.x - lane) * kPerThread + lane;
      uint32_t keys[kPerThread];
      KERNEL_UNROLL
      for (uint32_t i = 0; i < kPerThread; ++i)
        keys[i] = own + i * kWarpSize < end ? queues.sort_keys[own + i * kWarpSize] : kSkipShading;
      KERNEL_UNROLL
      for (uint32_t i = 0; i < kPerThread; ++i) {
        const uint32_t peers = __match_any_sync(kNone, keys[i]);
        if (keys[i] != kSkipShading)
          use(own + i * kWarpSize, keys[i], append_together(&places[keys[i]], peers));
      }
    }
  }

  // One warp turns each key's count into its first place in its list.
  static KERNEL_FN void count_to_places(uint32_t* places, const Queues& queues) {
    constexpr uint32_t kKeysPerLane = kSortKeys / kWarpSize;
    const uint32_t lanes = list_of(queues, 0) == 0 ? kWarpSize / kSurfaceLists : kWarpSize;
    uint32_t* size = queues.counters->surfaces + list_of(queues, threadIdx.x * kKeysPerLane);
    const uint32_t lane = threadIdx.x % lanes;
    uint32_t* own = places + threadIdx.x * kKeysPerLane;
    uint32_t own_total = 0;
    for (uint32_t i = 0; i < kKeysPerLane; ++i) own_total += own[i];
    uint32_t up_to_own = own_total;
    for (uint32_t step = 1; step < lanes; step *= 2) {
      const uint32_t earlier = __shfl_up_sync(kNone, up_to_own, step, lanes);
      if (lane >= step) up_to_own += earlier;
    }
    const uint32_t start = lane == lanes - 1 ? atomicAdd(size, up_to_own) : 0;
    uint32_t place = __shfl_sync(kNone, start, lanes - 1, lanes) + up_to_own - own_total;
    for (uint32_t i = 0; i < kKeysPerLane; ++i) {
      const uint32_t paths = own[i];
      own[i] = place;
      place += paths;
    }
  }
#else
  static KERNEL_FN void run(const Launch& launch) {
    const Queues& queues = launch.queues;
    Counters& counters = *queues.counters;
    uint32_t places[kSortKeys] = {};
    for (uint32_t item = 0; item < counters.paths; ++item) {
      if (queues.sort_keys[item] != kSkipShading) ++places[queues.sort_keys[item]];
    }
    for (uint32_t key = 0; key < kSortKeys; ++key) {
      uint32_t& size = counters.surfaces[list_of(queues, key)];
      const uint32_t paths = places[key];
      places[key] = size;
      size += paths;
    }
    for (uint32_t item = 0; item < counters.paths; ++item) {
      const uint32_t key = queues.sort_keys[item];
      if (key != kSkipShading) queues.surfaces[list_of(queues, key)][places[key]++] = item;
    }
  }
#endif
};

}  // namespace kiln::kernel::stages
