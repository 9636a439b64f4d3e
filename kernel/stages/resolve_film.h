#pragma once

#include "kernel/stages/stage.h"

namespace kiln::kernel::stages {

struct resolve_film {
  static KERNEL_FN uint32_t count(const Launch& launch) {
    return launch.film.width * launch.film.height * launch.resolve.channels;
  }

  // One item for each value, so that a warp writes one stretch of the host's memory.
  static KERNEL_FN void run(const Launch& launch, uint32_t item) {
    const Resolve& resolve = launch.resolve;
    const uint32_t channel = item % resolve.channels;
    const float4* sums = launch.film.passes[resolve.pass] + item / resolve.channels;
    const float mean = load(&sums->x + channel) * resolve.inverse_samples;
    resolve.pixels[item] = channel == 3 ? saturate(1 - mean) : mean * resolve.exposure;
  }
};

}  // namespace kiln::kernel::stages
