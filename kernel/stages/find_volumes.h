#pragma once

#include "kernel/stages/stage.h"
#include "kernel/trace/traversal.h"
#include "kernel/volume/volume_stack.h"

namespace kiln::kernel::stages {

// Lists the paths, or the unblocked shadow rays, that go through a volume. For a new path, it first
// finds those that the camera is in.
struct find_volumes {
  static KERNEL_FN uint32_t count(const Launch& launch) {
    const Counters& counters = *launch.queues.counters;
    return launch.task == Task::VolumePaths ? counters.paths : counters.arrivals;
  }

  static KERNEL_FN void run(const Launch& launch, uint32_t item) {
    const Queues& queues = launch.queues;
    Counters& counters = *queues.counters;
    if (launch.task == Task::VolumeShadows) {
      const uint32_t arrival = load(queues.arrivals + item);
      return list(launch, arrival, queues.shadows.volumes[arrival & kArrivalPlace],
                  counters.volume_shadows);
    }
    const uint32_t flags = load(&queues.paths.source[item].flags);
    if (flags == 0 || (flags & kFromBelow) != 0) return;
    if (item >= counters.survivors) queues.paths.volumes[item] = volumes_around(launch, item);
    list(launch, item, queues.paths.volumes[item], counters.volume_paths);
  }

 private:
  static KERNEL_FN void list(const Launch& launch, uint32_t entry, const VolumeStack& stack,
                             Counters::InVolumes& sizes) {
    const SceneView& scene = launch.scene;
    const uint32_t count = volume_count(scene, stack);
    bool any_program = (entry & kAmongPrograms) != 0;
    KERNEL_NO_UNROLL
    for (uint32_t i = 0; i < count; ++i) any_program |= needs_program(scene, nth_volume(stack, i));
    if (any_program) {
      launch.queues.in_programs[append(&sizes.programs)] = entry;
    } else if (count > 0 || (entry & kManyBoundaries) != 0) {
      launch.queues.in_constants[append(&sizes.constants)] = entry;
    }
  }

  // Looks straight up, and keeps each volume's nearest boundary.
  struct Query {
    static constexpr uint32_t kSize = 2 * VolumeStack::kSize;
    const SceneView& scene;
    float3 origin;
    float shutter_time;
    uint32_t count = 0;
    struct {
      uint32_t volume;
      float distance;
      bool faces_up;
    } nearest[kSize];

    KERNEL_FN RayStart start() const { return {origin, 0}; }
    KERNEL_FN RayEnd end() const { return {{0, 0, 1}, kLargest}; }
    KERNEL_FN RaySource source() const { return {kNone, kNone, 0, 0}; }
    KERNEL_FN uint32_t visibility() const { return kCameraRay; }
    KERNEL_FN float time() const { return shutter_time; }

    KERNEL_FN bool meet(const TriangleCrossing& crossing, uint32_t triangle, uint32_t instance,
                        uint32_t slot, float&) {
      const uint32_t volume = volume_of(
          scene, instance, material_in_slot(scene, load(&scene.instances[instance].surface), slot));
      if (volume == kNone) return false;
      uint32_t place = 0;
      while (place < count && nearest[place].volume != volume) ++place;
      if (place == kSize || (place < count && nearest[place].distance <= crossing.t)) return false;
      nearest[place] = {volume, crossing.t,
                        outward_normal(scene, triangle, instance, shutter_time).z > 0};
      count = max(count, place + 1);
      return false;
    }
  };

  static KERNEL_FN VolumeStack volumes_around(const Launch& launch, uint32_t item) {
    const PathQueue& paths = launch.queues.paths;
    Query query = {
        launch.scene, load(paths.start + item).origin, load(&paths.footprint[item].time), 0, {}};
    VolumeStack stack = {};
    const RolesView& roles = launch.scene.roles;
    if (smallest(min(query.origin - roles.volumes_low, roles.volumes_high - query.origin)) < 0)
      return stack;
    trace_ray<Shapes::MovingTriangles>(launch.scene.bvh, query, launch.queues.counters);
    KERNEL_NO_UNROLL
    for (uint32_t i = 0; i < query.count; ++i) {
      if (query.nearest[i].faces_up) cross_boundary(stack, query.nearest[i].volume, false);
    }
    return stack;
  }
};

}  // namespace kiln::kernel::stages
