#include "engine/schedule/wave_features.h"

#include <algorithm>

namespace kiln {

using kernel::Stage;
using kernel::Task;

Stage WaveFeatures::shade_plain_surfaces() const {
  return is_full ? Stage::shade_surface_plain_full : Stage::shade_surface_plain;
}

Stage WaveFeatures::shade_other_surfaces() const {
  return is_full ? Stage::shade_surface_full : Stage::shade_surface;
}

Stage WaveFeatures::shade_emitters() const {
  return plain_emitters ? Stage::shade_emitter : Stage::shade_side;
}

std::vector<WaveFeatures::Step> WaveFeatures::steps() const {
  const auto rays = [&](Rays::Queue queue) { return Rays{queue, shapes, cutouts}; };
  const uint32_t shadows = shadows_per_path();
  std::vector<Step> steps;
  const auto add = [&](bool needed, const Step& step) {
    if (needed) steps.push_back(step);
  };
  add(true, {Stage::begin_wave, 0, bakes ? Task::Survivors : Task{}});
  add(!bakes, {timed_rays ? Stage::start_paths_moving : Stage::start_paths, 1, {}, true});
  add(casts_rays, {rays(Rays::Queue::Paths)});
  add(subsurface, {rays(Rays::Queue::SubsurfaceWalks)});
  add(volumes, {Stage::find_volumes, 1, Task::VolumePaths});
  add(volumes, {Stage::shade_volume, 1, Task::VolumePaths});
  add(volume_programs, {Stage::track_volumes, 1, Task::VolumePaths});
  add(volume_programs, {Stage::shade_volume, 1, Task::TrackedPaths});
  add(bakes, {Stage::begin_wave, 0, Task::Texels, true});
  add(bakes, {Stage::start_bake, 1, {}, true});
  add(true, {is_full ? Stage::meet_lights_full : Stage::meet_lights});
  add(caustics, {Stage::find_caustics, 1, Task::CausticSeeds});
  add(caustics, {Stage::shade_surface_full, kernel::kMostCasters, Task::Casters});
  add(caustics, {Stage::find_caustics, 1, Task::CausticWalks});
  add(caustics, {Stage::shade_surface_full, kernel::kMostCasters, Task::Casters});
  add(caustics, {Stage::find_caustics, 1, Task::CausticLinks});
  add(true, {Stage::sort_surfaces});
  add(plain_surfaces, {shade_plain_surfaces(), 1, Task::PlainSurfaces});
  add(other_surfaces, {shade_other_surfaces(), 1, Task::OtherSurfaces});
  add(clamps_by_tree, {Stage::scale_clamps, light_samples_per_path()});
  add(casts_rays, {rays(Rays::Queue::Shadows), shadows});
  add(transparent_shadows,
      {plain_shadows ? Stage::shade_shadow : Stage::shade_side, shadows, Task::TransparentShadows});
  add(volumes, {Stage::find_volumes, shadows, Task::VolumeShadows});
  add(volumes, {Stage::shade_volume, shadows, Task::VolumeShadows});
  add(volume_programs, {Stage::track_volumes, shadows, Task::VolumeShadows});
  add(is_full && casts_rays, {Stage::route_light, shadows});
  add(varying_emitters, {shade_emitters(), emitter_jobs_per_path(), Task::Emitters});
  return steps;
}

std::vector<Stage> WaveFeatures::stages(const Tracer& tracer) const {
  std::vector<Stage> stages = {Stage::resolve_film};
  for (const Step& step : steps()) {
    const Rays* rays = std::get_if<Rays>(&step.work);
    for (const Stage stage :
         rays != nullptr ? tracer.stages_for(*rays) : std::vector{std::get<Stage>(step.work)}) {
      if (std::ranges::count(stages, stage) == 0) stages.push_back(stage);
    }
  }
  if (varying_emitters) stages.push_back(Stage::probe_world);
  if (volume_programs && std::ranges::count(stages, Stage::shade_side) == 0)
    stages.push_back(Stage::shade_side);
  if (lists_pixels) stages.push_back(Stage::review_pixels);
  if (steers) stages.push_back(Stage::steer_pixels);
  if (has_quarters) stages.push_back(Stage::gather_quarters);
  if (finds_motion) stages.push_back(Stage::find_motion);
  return stages;
}

}  // namespace kiln
