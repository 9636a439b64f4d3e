#pragma once

// Looks at textured volumes around each corner of their grids' cells, to find their majorants.

#include "kernel/shading/side_program.h"
#include "kernel/stages/media.h"
#include "kernel/volume/advection.h"

namespace kiln::kernel::stages {

struct VolumeProbing {
  static KERNEL_FN void run(const Launch& launch, uint32_t item) {
    const ProbeLaunch& probes = launch.probes;
    const uint32_t corner = probes.first + item;
    const ProbedGrid probed = grid_of(probes, corner);
    const uint32_t number = corner - probed.first_corner;
    const uint32_t width = probed.grid.size[0] + 1, height = probed.grid.size[1] + 1;
    const float3 center = {float(number % width), float(number / width % height),
                           float(number / width / height)};

    float least = kDensest, most = 0, emission = 0;
    KERNEL_NO_UNROLL
    for (uint32_t octant = 0; octant < 8; ++octant) {
      const Medium medium = probe(launch, probed, center, octant, mix_bits(number * 8 + octant));
      const float3 extinction = min(non_negative(medium.extinction), splat(kDensest));
      least = min(least, smallest(extinction));
      most = max(most, largest(extinction));
      if (is_finite(medium.emission)) emission = max(emission, largest(abs(medium.emission)));
    }
    probes.corners[corner] = {Coarse::below(least), Coarse::above(most), as_uint(emission) >> 23};
  }

 private:
  static KERNEL_FN ProbedGrid grid_of(const ProbeLaunch& probes, uint32_t corner) {
    const auto start_of = [&](uint32_t grid) { return load(&probes.grids[grid].first_corner); };
    return load(probes.grids + run_holding(corner, probes.grid_count, start_of));
  }

  // A program may tell rays apart, so the probes come as rays of several kinds.
  static KERNEL_FN Medium probe(const Launch& launch, const ProbedGrid& probed, float3 center,
                                uint32_t octant, uint32_t noise) {
    const SceneView& scene = launch.scene;
    const auto next = [&] { return noise = mix_bits(noise + 1); };
    const auto along = [&](uint32_t bit) { return float(octant >> bit & 1) + unit_float(next()); };
    const float3 cells = center + (float3{along(0), along(1), along(2)} - splat(1)) / 2;
    const bool is_world = probed.first_instance == kNone;
    float3 position =
        probed.grid.position_of(min(non_negative(cells), probed.grid.extent()), is_world);
    const uint32_t instance =
        is_world ? kNone : probed.first_instance + next() % probed.instance_count;
    if (!is_world) position = transform_point(load(&scene.instances[instance].to_world), position);
    if (!is_world && scene.object_options.blurs_voxels != 0)
      position = advected(&scene, instance, position, float(octant) / 7);

    constexpr uint32_t kKinds[] = {kCameraRay, kShadowRay, kVolumeRay, kDiffuseRay,
                                   kCameraRay, kShadowRay, kGlossyRay, kTransmissionRay};
    const uint32_t flags = kKinds[next() % 8];
    Bounces bounces = {};
    bounces.overall = flags == kCameraRay ? 0 : next() % 4 + (flags == kShadowRay ? 0 : 1);
    const float cosine = 2 * unit_float(next()) - 1;
    const float3 direction = around({0, 0, 1}, cosine, unit_float(next()));
    Medium medium;
    medium.emission = interpret_any({load(&scene.materials[probed.material].volume_program),
                                     launch.queues.counters, &medium},
                                    volume_point(scene, instance, probed.material, position,
                                                 direction, flags, bounces))
                          .emission;
    return medium;
  }
};

}  // namespace kiln::kernel::stages
