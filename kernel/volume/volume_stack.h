#pragma once

// The volumes that a ray is in. Overlaps past VolumeStack::kSize are left out.

#include "kernel/geometry/roles.h"
#include "kernel/geometry/surface.h"

namespace kiln::kernel {

// An instance, and in the high bits the first of its slots that has the material.
constexpr uint32_t kVolumeSlotShift = 27;
constexpr uint32_t kLastVolumeSlot = 30;
constexpr uint32_t kWorldVolume = kNone;

KERNEL_FN uint32_t volume_instance(uint32_t volume) {
  return volume == kWorldVolume ? kNone : volume & ((1U << kVolumeSlotShift) - 1);
}

KERNEL_FN uint32_t volume_material(const SceneView& scene, uint32_t volume) {
  if (volume == kWorldVolume) return scene.lights.world_material;
  return material_in_slot(scene, load(&scene.instances[volume_instance(volume)].surface),
                          volume >> kVolumeSlotShift);
}

// kNone for a material without a volume.
KERNEL_FN uint32_t volume_of(const SceneView& scene, uint32_t instance, uint32_t material) {
  if ((material_flags(scene, material) & kHasVolume) == 0) return kNone;
  const Instance::Surface surface = load(&scene.instances[instance].surface);
  if ((surface.flags & kPieces) != 0) return kNone;
  KERNEL_NO_UNROLL
  for (uint32_t slot = 0; slot <= kLastVolumeSlot; ++slot) {
    if (material_in_slot(scene, surface, slot) == material)
      return instance | slot << kVolumeSlotShift;
  }
  return kNone;
}

KERNEL_FN void cross_boundary(VolumeStack& stack, uint32_t volume, bool leaves) {
  if (volume == kNone) return;
  uint32_t place = 0;
  while (place < stack.count && stack.volumes[place] != volume) ++place;
  if (leaves && place < stack.count) stack.volumes[place] = stack.volumes[--stack.count];
  if (!leaves && place == stack.count && place < VolumeStack::kSize)
    stack.volumes[stack.count++] = volume;
}

KERNEL_FN void cross_boundary(VolumeStack& stack, const ShadingPoint& point) {
  cross_boundary(stack, volume_of(point.scene, point.instance, point.material), point.backfacing);
}

// The world's volume, if there is one, comes last.
KERNEL_FN uint32_t volume_count(const SceneView& scene, const VolumeStack& stack) {
  const bool in_world = (material_flags(scene, scene.lights.world_material) & kHasVolume) != 0;
  return stack.count + (in_world ? 1 : 0);
}

KERNEL_FN uint32_t nth_volume(const VolumeStack& stack, uint32_t index) {
  return index < stack.count ? stack.volumes[index] : kWorldVolume;
}

KERNEL_FN bool has_voxels(const SceneView& scene, uint32_t instance) {
  return instance != kNone && (role_of(scene, instance).flags & kVoxels) != 0;
}

KERNEL_FN bool needs_program(const SceneView& scene, uint32_t volume) {
  return (material_flags(scene, volume_material(scene, volume)) & kVolumeProgram) != 0 ||
         has_voxels(scene, volume_instance(volume));
}

KERNEL_FN bool varies(const SceneView& scene, uint32_t volume) {
  return (material_flags(scene, volume_material(scene, volume)) & kVolumeVaries) != 0 ||
         has_voxels(scene, volume_instance(volume));
}

}  // namespace kiln::kernel
