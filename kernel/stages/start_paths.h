#pragma once

#include "kernel/camera/camera.h"
#include "kernel/film/film.h"
#include "kernel/sampling/sobol.h"
#include "kernel/stages/stage.h"

namespace kiln::kernel::stages {

struct start_paths {
  static KERNEL_FN uint32_t count(const Launch& launch) {
    return launch.queues.counters->paths - launch.queues.counters->survivors;
  }

  static KERNEL_FN void run(const Launch& launch, uint32_t item) {
    const Batch& batch = launch.batch;
    const FilmView& film = launch.film;
    const uint32_t work = launch.queues.counters->first_work + item;
    const uint32_t pixel_index =
        work / kBlockPixels / batch.sample_count * kBlockPixels + work % kBlockPixels;
    const uint32_t sample = batch.first_sample + work / kBlockPixels % batch.sample_count;

    // Pixels are numbered column by column in bands, which makes 32 of them a block. The last band
    // is padded, and its extra paths start with nothing to carry and nowhere to go.
    const uint32_t column = pixel_index / kBlockHeight;
    const uint32_t band_width = batch.blocks_per_row * kBlockWidth;
    const uint32_t x = column % band_width;
    const uint32_t y = column / band_width * kBlockHeight + pixel_index % kBlockHeight;
    const bool padding = x >= film.width || y >= film.height;
    const uint32_t pixel = pack_pixel(film.x + x, film.y + y);

    const SceneView& scene = launch.scene;
    const Sampler sampler(scene.sobol, scene.integrator.seed, pixel, sample);
    CameraRay ray =
        camera_ray(scene.camera, film.x + x, film.y + y, sampler.draw(SampleUse::Camera, 0));
    uint32_t flags = kCameraRay | kUnsampled | kSeesFilm;
    if (film.passes[kGuideAlbedo] != nullptr) flags |= kNeedsGuides;
    if (padding || ray.end.t_max == 0) {
      flags = 0;
      ray.end.t_max = 0;
    }

    const PathQueue& paths = launch.queues.paths;
    const uint32_t place = launch.queues.counters->survivors + item;
    paths.start[place] = ray.start;
    paths.end[place] = ray.end;
    paths.source[place] = {kNone, kNone, flags, pixel};
    paths.weight[place] = {splat(1), 0};
    paths.history[place] = {sample, {}, kLargest};
    paths.footprint[place] = {0, ray.width, ray.spread, 0.5f};
  }
};

}  // namespace kiln::kernel::stages
