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
    NewPath path = nth_new_path(launch, item);
    const uint32_t pixel = path.pixel;
    const SceneView& scene = launch.scene;
    const Sampler sampler(scene.sobol, scene.integrator.noise, pixel, path.sample);
    float4 random = sampler.draw(SampleUse::Camera, 0);
    path.flags |= quarter_of(launch, path, {random.x, random.y}) << kQuarterShift;
    if (pixel != kNone && (path.flags & kCatcherPass) == 0)
      add_to_quarter(launch.film, kQuarterLight, pixel, path.flags, {0, 0, 0, 1});
    // Depth and the indices are those of the pixel's centre.
    if (path.sample == 0) random.x = random.y = 0.5f;
    const float time = kBlurs ? shutter_time(scene.shutter, scene.camera, pixel >> 16,
                                             sampler.draw(SampleUse::Camera, 1).x)
                              : 0.5f;
    const Camera camera = kBlurs ? camera_at(scene.camera, scene.shutter, time) : scene.camera;
    CameraRay ray = camera_ray(camera, pixel & 0xFFFF, pixel >> 16, path.sample, random);
    // Padding, and a panorama's corners, start with nothing to carry and nowhere to go.
    if (pixel == kNone || ray.end.t_max == 0) {
      path.flags = 0;
      ray.end.t_max = 0;
    }

    const PathQueue& paths = launch.queues.paths;
    const uint32_t place = launch.queues.counters->survivors + item;
    paths.start[place] = ray.start;
    paths.end[place] = ray.end;
    begin_path(paths, place, path, {0, ray.width, ray.spread, time});
  }

 private:
  // Never one outside the tile. `random` chooses the offset from the pixel's centre.
  static KERNEL_FN uint32_t quarter_of(const Launch& launch, const NewPath& path, float2 random) {
    const FilmView& film = launch.film;
    const float outside = path.sample == 0 ? 0 : launch.scene.camera.quarter_reach.share;
    const auto along = [&](float number, uint32_t at, uint32_t length) {
      if (number < 0.5f) return number < outside && at > 0 ? 0U : 1U;
      return 1 - number < outside && at + 1 < length ? 3U : 2U;
    };
    return along(random.x, (path.pixel & 0xFFFF) - film.x, film.width) |
           along(random.y, (path.pixel >> 16) - film.y, film.height) << 2;
  }
};

using start_paths = PathStarting<false>;

}  // namespace kiln::kernel::stages
