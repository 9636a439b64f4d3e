#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "engine/device/tracer.h"

namespace kiln {

// The optional stages and queues that a scene needs.
struct WaveFeatures {
  bool is_full = false;
  bool plain_surfaces = false;  // Without their list, plain materials join the others.
  bool other_surfaces = false;
  kernel::Shapes shapes = kernel::Shapes::Triangles;  // Others need the full variant.
  bool timed_rays = false;
  bool cutouts = false;
  bool transparent_shadows = false;
  bool varying_emitters = false;
  bool plain_shadows = true;  // All their programs are of that variant.
  bool plain_emitters = true;
  bool guides = false;
  bool lists_pixels = false;
  bool steers = false;
  bool has_quarters = false;
  bool finds_motion = false;
  bool texture_cache = false;
  bool bakes = false;
  bool casts_rays = true;       // Without, paths end where a bake starts them.
  bool clamps_by_tree = false;  // Light samples are clamped, and Cycles would use its light tree.
  // These need the full variant.
  bool subsurface = false;
  bool volumes = false;
  bool volume_programs = false;
  bool occlusion = false;
  bool caustics = false;
  // The programs of their shadows or their emitters read the texture cache.
  bool filters_light_samples = false;
  uint32_t overlapping_volumes = 0;  // The most that a ray could be in.

  // One launch of a wave.
  struct Step {
    std::variant<kernel::Stage, Rays> work;
    uint32_t items_per_path = 1;  // 0 is a single item.
    kernel::Task task = {};
    bool starts_paths = false;  // It is left out once the batch has no work left.
  };

  bool operator==(const WaveFeatures&) const = default;
  uint32_t light_samples_per_path() const { return volumes ? 2 : 1; }
  uint32_t shadows_per_path() const { return light_samples_per_path() + (occlusion ? 1 : 0); }
  // The world, a lamp and a light sample; then one from a volume, and a shadow catcher's backdrop.
  uint32_t emitter_jobs_per_path() const { return !varying_emitters ? 0 : is_full ? 5 : 3; }

  kernel::Stage shade_plain_surfaces() const;
  kernel::Stage shade_other_surfaces() const;
  kernel::Stage shade_emitters() const;
  std::vector<Step> steps() const;
  std::vector<kernel::Stage> stages(const Tracer& tracer) const;
};

}  // namespace kiln
