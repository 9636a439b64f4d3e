#pragma once

// With a texture cache, a shading stage runs an item until it has had all its tiles. An item must
// write nothing before it knows that.

#include "kernel/data/texture_cache.h"

namespace kiln::kernel {

struct Attempt {
  const TextureCacheView& cache;
  uint32_t item;

  // Returns whether the item is to run in this launch.
  KERNEL_FN bool begin() const {
    if (cache.items == nullptr) return true;
    Shaded& state = cache.items[item];
    if (cache.end != 0 && (state == Shaded::Done || item < cache.first || item >= cache.end))
      return false;
    if (cache.end == 0 || state == Shaded::Missed) state = Shaded::Done;
#ifndef __CUDACC__
    cache.status->running_item = item;
#endif
    return true;
  }

  // A program writes its AOVs itself, so it first runs without them.
  KERNEL_FN bool rehearses(const void* film_for_aovs) const {
    return cache.items != nullptr && film_for_aovs != nullptr &&
           cache.items[item] != Shaded::Rehearsed;
  }

  // Returns whether what its programs gave counts.
  KERNEL_FN bool succeeded(bool was_rehearsal = false) const {
    if (cache.items == nullptr) return true;
    Shaded& state = cache.items[item];
    if (state == Shaded::Missed) return false;
    state = was_rehearsal ? Shaded::Rehearsed : Shaded::Done;
    if (was_rehearsal) cache.status->is_incomplete = 1;
    return !was_rehearsal;
  }
};

}  // namespace kiln::kernel
