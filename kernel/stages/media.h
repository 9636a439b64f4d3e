#pragma once

// Runs the programs of the volumes that a ray is in.

#include "kernel/geometry/roles.h"
#include "kernel/shading/side_program.h"
#include "kernel/volume/march.h"
#include "kernel/volume/volume_stack.h"

namespace kiln::kernel {

struct Media {
  const Launch& launch;
  VolumeStack stack;
  float3 origin, direction;
  uint32_t flags;
  Bounces bounces;
  uint32_t noise;

  KERNEL_FN bool is_empty() const { return stack.count == 0 && !has_world_volume(launch.scene); }

  // As in Cycles, a ray that meets nothing has left every object, whatever the stack says.
  KERNEL_FN void reach_the_world() { stack.count = 0; }

  KERNEL_FN Steps steps(float from, float to, float random) const {
    const SceneView& scene = launch.scene;
    float longest = kLargest;
    if ((material_flags(scene, scene.lights.world_material) & kVolumeVaries) != 0)
      longest = scene.integrator.volume_step_rate;
    KERNEL_NO_UNROLL
    for (uint32_t i = 0; i < stack.count; ++i)
      longest = min(longest, step_in(scene, stack.volumes[i]));
    return {from, to, longest, longest == kLargest ? 1 : scene.integrator.volume_max_steps, random};
  }

  KERNEL_FN Medium at(float t) const { return sample(*this, t); }

 private:
  static KERNEL_FN float step_in(const SceneView& scene, uint32_t volume) {
    const uint32_t instance = volume_instance(volume);
    const Role& role = role_of(scene, instance);
    if ((role.flags & kVoxels) == 0 &&
        (material_flags(scene, volume_material(scene, volume)) & kVolumeVaries) == 0)
      return kLargest;
    const Transform to_world = load(&scene.instances[instance].to_world);
    const float3 scale = abs(to_world.x.axis) + abs(to_world.y.axis) + abs(to_world.z.axis);
    return max(dot(scale, role.volume_step) / 3, 1e-8f);
  }

  static KERNEL_FN float density_scale(const SceneView& scene, uint32_t instance) {
    if (instance == kNone || (role_of(scene, instance).flags & kDensityInObject) == 0) return 1;
    const Transform to_world = load(&scene.instances[instance].to_world);
    return safe_divide(1, length(transform_direction(to_world, normalize(splat(1)))));
  }

  static KERNEL_FN Medium sample(const Media& media, float t) {
    const SceneView& scene = media.launch.scene;
    Medium medium;
    medium.noise = media.noise + as_uint(t);
    const uint32_t count = media.stack.count + (has_world_volume(scene) ? 1 : 0);
    KERNEL_NO_UNROLL
    for (uint32_t i = 0; i < count; ++i) {
      const bool is_world = i == media.stack.count;
      const uint32_t instance = is_world ? kNone : volume_instance(media.stack.volumes[i]);
      const uint32_t material =
          is_world ? scene.lights.world_material : volume_material(scene, media.stack.volumes[i]);
      if (!is_world && (media.flags & kShadowRay) != 0 && !casts_shadow(scene, instance)) continue;
      const float3 back = -media.direction;
      const float3 position = media.origin + media.direction * t;
      ShadingPoint point = {scene, position, back,     back,        back,          0,    0, 0, 0,
                            kNone, instance, material, media.flags, media.bounces, false};
      point.in_volume = true;
      medium.scale = density_scale(scene, instance);
      const SideProgram program = {load(&scene.materials[material].volume_program),
                                   media.launch.queues.counters, &medium};
      const float3 emission = interpret_any(program, point).emission;
      medium.emission += emission * medium.scale;
    }
    return medium;
  }

  static KERNEL_FN bool casts_shadow(const SceneView& scene, uint32_t instance) {
    const uint32_t object = load(&scene.instances[instance].identity.object);
    return (load(&scene.objects[object].visibility) & kShadowRay) != 0;
  }
};

}  // namespace kiln::kernel
