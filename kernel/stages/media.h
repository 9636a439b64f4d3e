#pragma once

// The media of the volumes that a ray is in.

#include "kernel/closure/phase.h"
#include "kernel/volume/majorants.h"
#include "kernel/volume/volume_stack.h"

namespace kiln::kernel {

// The longest step that Cycles takes in a volume that varies.
KERNEL_FN float step_in(const SceneView& scene, uint32_t volume) {
  const uint32_t instance = volume_instance(volume);
  const float rate = load(&scene.materials[volume_material(scene, volume)].volume_step_rate);
  if (rate == 0) return kLargest;
  if (instance == kNone) return scene.integrator.volume_step_rate * rate;
  const ObjectOptions& options = object_options_of(scene, instance);
  if ((options.flags & kStepInWorld) != 0) return max(options.volume_step.x, 1e-8f) * rate;
  const Transform to_world = load(&scene.instances[instance].to_world);
  const float3 scale = abs(to_world.x.axis) + abs(to_world.y.axis) + abs(to_world.z.axis);
  float step = dot(scale, abs(options.volume_step)) / 3;
  // The least that a voxel's diagonal spans along an axis of the world. Finer steps would not show.
  if ((options.flags & kVoxels) != 0)
    step = max(smallest(abs(transform_direction(to_world, options.volume_step))), step / 16);
  return max(step, 1e-8f) * rate;
}

// What it takes to walk through one volume and to run its program.
struct VolumeSource {
  uint32_t instance, material, program, grid;
  float density_scale;

  static KERNEL_FN VolumeSource of(const SceneView& scene, uint32_t volume) {
    const uint32_t instance = volume_instance(volume), material = volume_material(scene, volume);
    VolumeSource source = {instance, material, load(&scene.materials[material].volume_program), 0,
                           1};
    if (instance == kNone) return source;
    const ObjectOptions& options = object_options_of(scene, instance);
    source.grid = options.first_grid + (volume >> kVolumeSlotShift);
    if ((options.flags & kDensityInObject) != 0) {
      const Transform to_world = load(&scene.instances[instance].to_world);
      source.density_scale =
          safe_divide(1, length(transform_direction(to_world, normalize(splat(1)))));
    }
    return source;
  }

  KERNEL_FN GridRay ray(const SceneView& scene, float3 origin, float3 direction) const {
    if (instance != kNone) {
      const Transform to_object = load(&scene.instances[instance].to_object);
      origin = transform_point(to_object, origin);
      direction = transform_direction(to_object, direction);
    }
    return {load(scene.majorants.grids + grid),
            scene.majorants.cells,
            instance == kNone,
            origin,
            direction,
            density_scale};
  }
};

KERNEL_FN ShadingPoint volume_point(const SceneView& scene, uint32_t instance, uint32_t material,
                                    float3 position, float3 direction, uint32_t flags,
                                    Bounces bounces) {
  return {.scene = scene,
          .position = position,
          .normal = -direction,
          .true_normal = -direction,
          .incoming = -direction,
          .instance = instance,
          .material = material,
          .path_flags = flags,
          .bounces = bounces,
          .in_volume = true};
}

// Those of a stack's volumes that a ray meets, with a bit for each.
struct Media {
  uint32_t constants = 0, programs = 0;
  bool vary = false;

  static KERNEL_FN Media in(const SceneView& scene, const VolumeStack& stack, bool for_shadow) {
    Media media;
    const uint32_t count = stack.count_with_world();
    KERNEL_NO_UNROLL
    for (uint32_t i = 0; i < count; ++i) {
      const uint32_t volume = stack[i];
      if (for_shadow && !casts_shadow(scene, volume_instance(volume))) continue;
      (needs_program(scene, volume) ? media.programs : media.constants) |= 1U << i;
      media.vary |= varies(scene, volume);
    }
    return media;
  }

  // What the constant ones add up to.
  KERNEL_FN Medium steady(const SceneView& scene, const VolumeStack& stack, uint32_t noise) const {
    Medium medium;
    medium.noise = noise;
    KERNEL_NO_UNROLL
    for (uint32_t left = constants; left != 0; left &= left - 1) {
      const uint32_t material = volume_material(scene, stack[lowest_bit(left)]);
      const Material::Fill fill = load(&scene.materials[material].fill);
      medium.extinction += fill.extinction;
      medium.emission += fill.emission;
      medium.add_scattering(fill.scattering,
                            {fill.phase[0], fill.phase[1], fill.is_fournier_forand});
    }
    return medium;
  }

 private:
  static KERNEL_FN bool casts_shadow(const SceneView& scene, uint32_t instance) {
    if (instance == kNone) return true;
    const uint32_t object = load(&scene.instances[instance].identity.object);
    return (load(&scene.objects[object].visibility) & kShadowRay) != 0;
  }
};

}  // namespace kiln::kernel
