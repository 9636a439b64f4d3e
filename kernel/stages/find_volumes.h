#pragma once

#include "kernel/stages/stage.h"
#include "kernel/trace/queries.h"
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
      return list(launch, arrival, shadow_volumes(launch, arrival & kArrivalPlace),
                  counters.volume_shadows);
    }
    const uint32_t flags = load(&queues.paths.source[item].flags);
    if (flags == 0 || (flags & kFromBelow) != 0) return;
    if (item >= counters.survivors) enter_volumes_around(launch, item);
    // As in Cycles, a ray that meets nothing has left every object, whatever the stack says, and
    // goes through the world's volume for ever, however short it was.
    if (queues.hit_instances[item] == kNone) path_volumes(launch, item).leave_objects();
    list(launch, item, path_volumes(launch, item), counters.volume_paths);
  }

 private:
  static KERNEL_FN void list(const Launch& launch, uint32_t entry, const VolumeStack& stack,
                             Counters::InVolumes& sizes) {
    const SceneView& scene = launch.scene;
    const uint32_t count = stack.count_with_world();
    bool any_program = (entry & kAmongPrograms) != 0;
    KERNEL_NO_UNROLL
    for (uint32_t i = 0; i < count; ++i) any_program |= needs_program(scene, stack[i]);
    if (any_program) {
      launch.queues.in_programs[append(&sizes.programs)] = entry;
    } else if (count > 0 || (entry & kManyBoundaries) != 0) {
      launch.queues.in_constants[append(&sizes.constants)] = entry;
    }
  }

  // Looks straight up, and keeps each volume's nearest boundary.
  struct Query {
    static constexpr uint32_t kSize = 2 * VolumeStacks::kMostVolumes;
    const SceneView& scene;
    float3 origin;
    float shutter_time;
    uint32_t count = 0;
    bool overflows = false;
    struct {
      uint32_t volume;
      float distance;  // Negative where it faces down.
    } nearest[kSize];

    KERNEL_FN Query(const SceneView& view, float3 from, float moment)
        : scene(view), origin(from), shutter_time(moment) {}

    KERNEL_FN RayStart start() const { return {origin, 0}; }
    KERNEL_FN RayEnd end() const { return {{0, 0, 1}, kLargest}; }
    KERNEL_FN RaySource source() const { return {kNone, kNone, 0, 0}; }
    KERNEL_FN uint32_t visibility() const { return kCameraRay; }
    KERNEL_FN float time() const { return shutter_time; }

    KERNEL_FN bool meet(const Intersection& met, float&) {
      const uint32_t volume = volume_of(scene, met.instance, material_of(scene, met));
      if (volume == kNone) return false;
      uint32_t place = 0;
      while (place < count && nearest[place].volume != volume) ++place;
      overflows |= place == kSize;
      if (place == kSize || (place < count && fabsf(nearest[place].distance) <= met.hit.t))
        return false;
      const bool faces_up =
          outward_normal(scene, met.hit.primitive, met.instance, shutter_time).z > 0;
      nearest[place] = {volume, faces_up ? met.hit.t : -met.hit.t};
      count = max(count, place + 1);
      return false;
    }
  };

  static KERNEL_FN void enter_volumes_around(const Launch& launch, uint32_t item) {
    const PathQueue& paths = launch.queues.paths;
    const VolumeStack stack = path_volumes(launch, item);
    stack.reset();
    const float3 origin = load(paths.start + item).origin;
    const ObjectOptionsView& object_options = launch.scene.object_options;
    if (smallest(min(origin - object_options.volumes_low, object_options.volumes_high - origin)) <
        0)
      return;
    Query query(launch.scene, origin, load(&paths.footprint[item].time));
    trace_ray<Shapes::MovingTriangles>(launch.scene, query, launch.queues.counters);
    if (query.overflows) atomic_or(&launch.queues.counters->faults, kOverlapLimit);
    KERNEL_NO_UNROLL
    for (uint32_t i = 0; i < query.count; ++i) {
      if (query.nearest[i].distance > 0) stack.cross(query.nearest[i].volume, false);
    }
  }
};

}  // namespace kiln::kernel::stages
