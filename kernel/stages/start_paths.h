#pragma once

// Generates camera rays, in the room that begin_wave has claimed for new paths.

#include "kernel/camera/camera.h"
#include "kernel/camera/shutter.h"
#include "kernel/sampling/sobol.h"
#include "kernel/stages/pixel_order.h"

namespace kiln::kernel::stages {

template <bool kBlurs>
struct PathStarting {
  static KERNEL_FN uint32_t count(const Launch& launch) {
    return launch.queues.counters->paths - launch.queues.counters->survivors;
  }

  static KERNEL_FN void run(const Launch& launch, uint32_t item) {
    const Batch& batch = launch.batch;
    const FilmView& film = launch.film;
    const uint32_t work = launch.queues.counters->first_work + item;
    const uint32_t pixel = nth_pixel(
        launch, work / kBlockPixels / batch.sample_count * kBlockPixels + work % kBlockPixels);
    uint32_t sample = batch.first_sample + work / kBlockPixels % batch.sample_count;

    uint32_t flags = kCameraRay | kUnsampled | kSeesFilm | batch.path_flags;
    if (film.pixel_states != nullptr && pixel != kNone) {
      sample -= film.pixel_states[place_in_tile(film, pixel)] & kSampleBits;
      // Each half is then stratified by itself.
      if (bit_count(sample & 0xAAAAAAAA) % 2 != 0) flags |= kInOtherHalf;
    }

    const SceneView& scene = launch.scene;
    const Sampler sampler(scene.sobol, scene.integrator.seed, pixel, sample);
    float4 random = sampler.draw(SampleUse::Camera, 0);
    // Depth and the indices are those of the pixel's centre.
    if (sample == 0) random.x = random.y = 0.5f;
    const float time = kBlurs ? shutter_time(scene.shutter, scene.camera, pixel >> 16,
                                             sampler.draw(SampleUse::Camera, 1).x)
                              : 0.5f;
    const Camera camera = kBlurs ? camera_at(scene.camera, scene.shutter, time) : scene.camera;
    CameraRay ray = camera_ray(camera, pixel & 0xFFFF, pixel >> 16, random);
    // Padding, and a panorama's corners, start with nothing to carry and nowhere to go.
    if (pixel == kNone || ray.end.t_max == 0) {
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
    paths.footprint[place] = {0, ray.width, ray.spread, time};
    if (paths.pass_weights != nullptr) paths.pass_weights[place] = {{}, kNone};
    if (paths.extras != nullptr) paths.extras[place] = {1, 0, 0, 0};
  }
};

using start_paths = PathStarting<false>;

}  // namespace kiln::kernel::stages
