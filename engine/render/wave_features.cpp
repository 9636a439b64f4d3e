#include "engine/render/wave_features.h"

#include <algorithm>

namespace kiln {

using kernel::Stage;
using kernel::Task;

Stage WaveFeatures::start_paths() const {
  return timed_rays ? Stage::start_paths_moving : Stage::start_paths;
}

Stage WaveFeatures::shade_emitters() const {
  return plain_emitters ? Stage::shade_emitter : Stage::shade_side;
}

std::vector<WaveFeatures::Step> WaveFeatures::steps() const {
  constexpr Stage kShadeSurface[] = {Stage::shade_surface_plain, Stage::shade_surface,
                                     Stage::shade_surface_full};
  constexpr Stage kTraceClosest[] = {Stage::trace_closest, Stage::trace_closest_curves,
                                     Stage::trace_closest_moving};
  const Stage trace_shadow[] = {cutouts ? Stage::trace_shadow_cutout : Stage::trace_shadow,
                                Stage::trace_shadow_curves, Stage::trace_shadow_moving};
  const uint32_t shadows = shadows_per_path();
  std::vector<Step> steps;
  const auto add = [&](bool needed, const Step& step) {
    if (needed) steps.push_back(step);
  };
  add(true, {kTraceClosest[size_t(shapes)]});
  add(subsurface, {Stage::trace_subsurface});
  add(volumes, {Stage::find_volumes, 1, Task::VolumePaths});
  add(volumes, {Stage::shade_volume, 1, Task::VolumePaths});
  add(volume_programs, {Stage::shade_side, 1, Task::VolumePaths});
  add(true, {is_full() ? Stage::meet_lights_full : Stage::meet_lights});
  add(true, {Stage::sort_surfaces});
  add(true, {kShadeSurface[size_t(repertoire)]});
  add(true, {trace_shadow[size_t(shapes)], shadows});
  add(veiled_shadows,
      {plain_shadows ? Stage::shade_shadow : Stage::shade_side, shadows, Task::VeiledShadows});
  add(volumes, {Stage::find_volumes, shadows, Task::VolumeShadows});
  add(volumes, {Stage::shade_volume, shadows, Task::VolumeShadows});
  add(volume_programs, {Stage::shade_side, shadows, Task::VolumeShadows});
  add(is_full(), {Stage::route_light, shadows});
  add(varying_emitters, {shade_emitters(), emitter_jobs_per_path(), Task::Emitters});
  return steps;
}

std::vector<Stage> WaveFeatures::stages() const {
  std::vector<Stage> stages = {Stage::begin_wave, start_paths(), Stage::resolve_film};
  for (const Step& step : steps()) {
    if (std::ranges::count(stages, step.stage) == 0) stages.push_back(step.stage);
  }
  if (varying_emitters) stages.push_back(Stage::probe_world);
  if (adaptive) stages.push_back(Stage::review_pixels);
  return stages;
}

}  // namespace kiln
