#pragma once

// Runs the programs of the volumes that a ray is in.

#include "kernel/geometry/object_options.h"
#include "kernel/shading/side_program.h"
#include "kernel/volume/march.h"
#include "kernel/volume/volume_stack.h"

namespace kiln::kernel {

template <bool kPrograms>
struct Media {
  const Launch& launch;
  VolumeStack stack;
  float3 origin, direction;
  uint32_t flags;
  Bounces bounces;
  uint32_t noise;
  Medium steady = {};    // Of the volumes that are the same everywhere.
  uint32_t varying = 0;  // A bit for each of the others.

  KERNEL_FN bool is_empty() const { return stack.count_with_world() == 0; }

  // As in Cycles, a ray that meets nothing has left every object, whatever the stack says, and goes
  // through the world's volume for ever, however short it was.
  KERNEL_FN void reach_the_world() const { stack.leave_objects(); }

  // Starts a segment, along which the stack stays as it is.
  KERNEL_FN Steps begin(float from, float to, float probe, float phase) {
    const SceneView& scene = launch.scene;
    float longest = kLargest;
    steady = {};
    steady.noise = noise;
    varying = 0;
    const uint32_t count = stack.count_with_world();
    KERNEL_NO_UNROLL
    for (uint32_t i = 0; i < count; ++i) {
      const uint32_t volume = stack[i];
      if ((flags & kShadowRay) != 0 && !casts_shadow(scene, volume_instance(volume))) continue;
      if (kPrograms && varies(scene, volume)) {
        varying |= 1U << i;
        const float rate = load(&scene.materials[volume_material(scene, volume)].volume_step_rate);
        if (rate > 0) longest = min(longest, step_in(scene, volume_instance(volume)) * rate);
      } else {
        add(volume, from, steady);
      }
    }
    // A Cycles that takes no steps has no bias from them. Many steps keep Kiln's bias small.
    if (longest < kLargest && !scene.integrator.blender_version.has(Behaviour::VolumeSteps))
      longest = max(min(longest, (to - from) / 16), longest / 8);
    return {from, to, longest, scene.integrator.volume_max_steps, probe, phase};
  }

  // Max Steps makes all steps of a segment longer, or the last of an endless one. Older Cycles has
  // the same limit.
  KERNEL_FN void note_if_too_few(const Steps& steps, uint32_t step) const {
    const Integrator& integrator = launch.scene.integrator;
    if (!kPrograms || varying == 0 || steps.count < integrator.volume_max_steps) return;
    if (!integrator.blender_version.has(Behaviour::VolumeSteps) &&
        (steps.end < kLargest || step + 1 == steps.count))
      atomic_or(&launch.queues.counters->faults, kStepLimit);
  }

  KERNEL_FN Medium at(float t) const {
    Medium medium = steady;
    medium.noise += as_uint(t);
    KERNEL_NO_UNROLL
    for (uint32_t left = varying; kPrograms && left != 0; left ^= 1U << highest_bit(left))
      add(stack[highest_bit(left)], t, medium);
    return medium;
  }

 private:
  static KERNEL_FN float step_in(const SceneView& scene, uint32_t instance) {
    if (instance == kNone) return scene.integrator.volume_step_rate;
    const Transform to_world = load(&scene.instances[instance].to_world);
    const float3 scale = abs(to_world.x.axis) + abs(to_world.y.axis) + abs(to_world.z.axis);
    return max(dot(scale, object_options_of(scene, instance).volume_step) / 3, 1e-8f);
  }

  static KERNEL_FN float density_scale(const SceneView& scene, uint32_t instance) {
    if (instance == kNone || (object_options_of(scene, instance).flags & kDensityInObject) == 0)
      return 1;
    const Transform to_world = load(&scene.instances[instance].to_world);
    return safe_divide(1, length(transform_direction(to_world, normalize(splat(1)))));
  }

  KERNEL_FN void add(uint32_t volume, float t, Medium& medium) const {
    const SceneView& scene = launch.scene;
    const uint32_t instance = volume_instance(volume);
    const uint32_t material = volume_material(scene, volume);
    if (!kPrograms || !needs_program(scene, volume)) {
      const Material::Fill fill = load(&scene.materials[material].fill);
      medium.extinction += fill.extinction;
      medium.emission += fill.emission;
      return medium.add_scattering(fill.scattering,
                                   {fill.phase[0], fill.phase[1], fill.is_fournier_forand});
    }
    const float3 position = origin + direction * t;
    const float3 back = -direction;
    const ShadingPoint point = {.scene = scene,
                                .position = position,
                                .normal = back,
                                .true_normal = back,
                                .incoming = back,
                                .instance = instance,
                                .material = material,
                                .path_flags = flags,
                                .bounces = bounces,
                                .in_volume = true};
    medium.scale = density_scale(scene, instance);
    const SideProgram program = {load(&scene.materials[material].volume_program),
                                 launch.queues.counters, &medium};
    const float3 emission = interpret_any(program, point).emission;
    medium.emission += emission * medium.scale;
  }

  static KERNEL_FN bool casts_shadow(const SceneView& scene, uint32_t instance) {
    if (instance == kNone) return true;
    const uint32_t object = load(&scene.instances[instance].identity.object);
    return (load(&scene.objects[object].visibility) & kShadowRay) != 0;
  }
};

}  // namespace kiln::kernel
