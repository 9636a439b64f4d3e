#pragma once

#include "kernel/film/film.h"
#include "kernel/geometry/texture.h"
#include "kernel/stages/stage.h"

namespace kiln::kernel::stages {

// Asks shade_emitter for the world's radiance in an equirectangular film, from which the host makes
// the importance map. Each pixel gets a square grid of probes, Batch::sample_count on a side. The
// batch's items are probes from Batch::first_sample on.
struct probe_world {
  static KERNEL_FN uint32_t count(const Launch& launch) { return launch.batch.work_count; }

  static KERNEL_FN void run(const Launch& launch, uint32_t item) {
    const uint32_t side = launch.batch.sample_count;
    const uint32_t columns = launch.film.width * side;
    const uint32_t x = (launch.batch.first_sample + item) % columns;
    const uint32_t y = (launch.batch.first_sample + item) / columns;
    const float3 direction = equirectangular_to_direction(
        {(float(x) + 0.5f) / float(columns), (float(y) + 0.5f) / float(launch.film.height * side)});
    launch.queues.emitter_jobs[item] = {
        {}, 1, {direction, kLargest}, splat(1), kNone, kLightSample, pack_pixel(x / side, y / side),
        {}};
    if (item == 0) launch.queues.counters->emitter_jobs = launch.batch.work_count;
  }
};

}  // namespace kiln::kernel::stages
