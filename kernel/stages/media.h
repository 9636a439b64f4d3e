#pragma once

// Runs the programs of the volumes that a ray is in.

#include "kernel/geometry/roles.h"
#include "kernel/shading/interpreter.h"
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
  // A tenth of the object's size.
  static KERNEL_FN float step_in(const SceneView& scene, uint32_t volume) {
    if ((material_flags(scene, volume_material(scene, volume)) & kVolumeVaries) == 0)
      return kLargest;
    const uint32_t instance = volume_instance(volume);
    const Transform to_world = load(&scene.instances[instance].to_world);
    const float3 size = role_of(scene, instance).mesh_size;
    const float mean =
        dot(abs(to_world.x.axis) + abs(to_world.y.axis) + abs(to_world.z.axis), size) / 3;
    return max(mean / 10 * scene.integrator.volume_step_rate, 1e-8f);
  }

  static KERNEL_OUTLINED Medium sample(const Media& media, float t) {
    const SceneView& scene = media.launch.scene;
    Medium medium;
    medium.noise = media.noise + as_uint(t);
    Closures closures;
    closures.medium = &medium;
    const uint32_t count = media.stack.count + (has_world_volume(scene) ? 1 : 0);
    KERNEL_NO_UNROLL
    for (uint32_t i = 0; i < count; ++i) {
      const bool is_world = i == media.stack.count;
      const uint32_t instance = is_world ? kNone : volume_instance(media.stack.volumes[i]);
      const uint32_t material =
          is_world ? scene.lights.world_material : volume_material(scene, media.stack.volumes[i]);
      if (!is_world && (media.flags & kShadowRay) != 0 && !casts_shadow(scene, instance)) continue;
      const float3 back = -media.direction;
      const ShadingPoint point = {scene,
                                  media.origin + media.direction * t,
                                  back,
                                  back,
                                  back,
                                  0,
                                  0,
                                  0,
                                  0,
                                  kNone,
                                  instance,
                                  material,
                                  media.flags | kInVolume,
                                  media.bounces,
                                  false};
      run_program<Repertoire::Usual>(load(&scene.materials[material].volume_program), point,
                                     closures, media.launch.queues.counters);
    }
    medium.emission = closures.emission;
    return medium;
  }

  static KERNEL_FN bool casts_shadow(const SceneView& scene, uint32_t instance) {
    const uint32_t object = load(&scene.instances[instance].identity.object);
    return (load(&scene.objects[object].visibility) & kShadowRay) != 0;
  }
};

}  // namespace kiln::kernel
