#pragma once

// Object settings that few scenes use: linking, holdouts, shadow catchers, ids and volumes.

#include "kernel/base/vector.h"

namespace kiln::kernel {

enum ObjectOptionFlag : uint32_t {
  kHoldout = 1,
  kShadowCatcher = 2,
  kVoxels = 4,
  kDensityInObject = 8,
  kCausticCaster = 16,
  kCausticReceiver = 32,
  kStepInWorld = 64,
};

// An object's part in linking and compositing.
struct alignas(16) ObjectOptions {
  uint64_t light_sets;   // Bit n: it lights the objects whose receiver_set is n.
  uint64_t shadow_sets;  // Bit n: the objects whose blocker_set is n shadow its light.
  uint32_t receiver_set;
  uint32_t blocker_set;
  uint32_t flags;
  uint32_t light_group;  // kNone for none.
  uint32_t object_matte;
  uint32_t asset_matte;
  float ao_distance;
  float3 volume_step;  // In its own space, unless kStepInWorld.
  uint32_t first_grid;
};

constexpr uint32_t kLastVolumeSlot = 30;  // A material that comes only later has no volume.
constexpr uint64_t kAllSets = ~uint64_t(0);

// For scenes of the full variant; empty in others.
struct ObjectOptionsView {
  const ObjectOptions* objects;
  const uint32_t* material_mattes;
  uint32_t world_group;
  uint32_t hides_surfaces;  // Some rays ignore some objects: see is_hidden().
  uint32_t blurs_voxels;
  float3 volumes_low, volumes_high;  // They bound all objects that hold a volume.
};

}  // namespace kiln::kernel
