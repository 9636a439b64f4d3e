#pragma once

// The volumes that a ray is in.

#include "kernel/data/launch.h"
#include "kernel/geometry/object_options.h"
#include "kernel/geometry/surface.h"

namespace kiln::kernel {

// An instance, and in the high bits the first of its slots that has the material.
constexpr uint32_t kVolumeSlotShift = 27;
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
  if ((surface.flags & kSegments) != 0) return kNone;
  KERNEL_NO_UNROLL
  for (uint32_t slot = 0; slot <= kLastVolumeSlot; ++slot) {
    if (material_in_slot(scene, surface, slot) == material)
      return instance | slot << kVolumeSlotShift;
  }
  return kNone;
}

// One ray's place among a queue's stacks.
class VolumeStack {
 public:
  KERNEL_FN VolumeStack(const Launch& launch, const VolumeStacks& stacks, uint32_t item)
      : launch_(launch),
        blocks_(stacks.blocks + uint64_t(item) * stacks.blocks_per_ray),
        room_(4 * stacks.blocks_per_ray - 1) {}

  // Of objects. The world's volume, if there is one, comes after them.
  KERNEL_FN uint32_t count() const { return word(0) & ~kWithoutWorld; }
  KERNEL_FN uint32_t count_with_world() const {
    const SceneView& scene = launch_.scene;
    const bool in_world = (material_flags(scene, scene.lights.world_material) & kHasVolume) != 0;
    return count() + (in_world && (word(0) & kWithoutWorld) == 0 ? 1 : 0);
  }
  KERNEL_FN uint32_t operator[](uint32_t index) const {
    return index < count() ? word(index + 1) : kWorldVolume;
  }

  KERNEL_FN void reset() const { word(0) = 0; }
  KERNEL_FN void leave_objects() const { word(0) &= kWithoutWorld; }
  KERNEL_FN void leave_all() const { word(0) = kWithoutWorld; }

  KERNEL_FN void copy(const VolumeStack& source) const {
    const uint32_t last = source.count() / 4;
    KERNEL_NO_UNROLL
    for (uint32_t i = 0; i <= last; ++i) blocks_[i] = source.blocks_[i];
  }

  KERNEL_FN void cross(uint32_t volume, bool leaves) const {
    if (volume == kNone) return;
    const uint32_t held = count();
    uint32_t place = 1;
    while (place <= held && word(place) != volume) ++place;
    if (leaves != (place <= held)) return;
    if (place > room_) return atomic_or(&launch_.queues.counters->faults, kOverlapLimit);
    word(place) = leaves ? word(held) : volume;
    word(0) = leaves ? word(0) - 1 : word(0) + 1;
  }

  KERNEL_FN void cross(const ShadingPoint& point) const {
    cross(volume_of(point.scene, point.instance, point.material), point.backfacing);
  }

 private:
  static constexpr uint32_t kWithoutWorld = 1U << 31;

  KERNEL_FN uint32_t& word(uint32_t index) const { return blocks_[index / 4].words[index % 4]; }

  const Launch& launch_;
  VolumeStacks::Block* blocks_;
  uint32_t room_;
};

KERNEL_FN VolumeStack path_volumes(const Launch& launch, uint32_t item) {
  return {launch, launch.queues.paths.volumes, item};
}
KERNEL_FN VolumeStack next_volumes(const Launch& launch, uint32_t place) {
  return {launch, launch.queues.next_paths.volumes, place};
}
KERNEL_FN VolumeStack shadow_volumes(const Launch& launch, uint32_t place) {
  return {launch, launch.queues.shadows.volumes, place};
}

KERNEL_FN bool has_voxels(const SceneView& scene, uint32_t instance) {
  return instance != kNone && (object_options_of(scene, instance).flags & kVoxels) != 0;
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
