#include "engine/render/volume_survey.h"

#include <algorithm>
#include <cmath>

#include "engine/base/error.h"
#include "engine/base/tasks.h"

namespace kiln {
namespace {

using kernel::float3;

constexpr size_t kProbes = 2048;

// Roberts' sequence, which fills the unit cube evenly and lines up with no texture.
float3 nth_place(size_t index) {
  constexpr double kRatio = 1.2207440846057596;
  const auto along = [&](int axis) {
    return float(std::fmod(0.5 + double(index) / std::pow(kRatio, axis), 1));
  };
  return {along(1), along(2), along(3)};
}

float contrast_in(const kernel::SceneView& view, uint32_t material, float3 low, float3 high) {
  std::vector<float> extinctions(kProbes);
  parallel_for_each(kProbes, 128, [&](size_t i) {
    const float3 position =
        transform_point(view.instances[0].to_world, low + (high - low) * nth_place(i));
    const float3 up = {0, 0, 1};
    kernel::ShadingPoint point = {
        view,     position,           up, up,   up, 0, 0, 0, 0, kernel::kNone, 0,
        material, kernel::kCameraRay, {}, false};
    point.in_volume = true;
    kernel::Medium medium;
    HostShading::run(view.materials[material].volume_program, point, &medium);
    extinctions[i] = is_finite(medium.extinction) ? largest(non_negative(medium.extinction)) : 0;
  });
  double sum = 0, squares = 0;
  for (const double extinction : extinctions) {
    sum += extinction;
    squares += extinction * extinction;
  }
  return sum > 0 ? float(std::max(squares / sum - sum / kProbes, 0.0)) : 0;
}

}  // namespace

void VolumeSurvey::begin(const scene::Scene& scene, const MaterialStore& materials) {
  scene::Scene now = scene;
  now.camera = {};  // A finding outlasts its moves.
  const bool has_voxels = std::ranges::any_of(
      scene.meshes, [](const auto& entry) { return entry.second->voxel_step > 0; });
  std::erase_if(now.materials, [&](const auto& entry) {
    const kernel::Material& record =
        materials.linked().materials[materials.indices().at(entry.first)];
    return (record.programs.flags & (has_voxels ? kernel::kHasVolume : kernel::kVolumeVaries)) == 0;
  });
  if (now.materials != scene_.materials || now.images != scene_.images ||
      TextureSettings::of(now.settings) != TextureSettings::of(scene_.settings) ||
      !have_equal_attributes(now.world, scene_.world)) {
    findings_.clear();
    shading_.reset();
  }
  std::erase_if(findings_, [&](const auto& entry) { return !now.objects.contains(entry.first); });
  scene_ = now.materials.empty() ? scene::Scene{} : std::move(now);
}

float VolumeSurvey::contrast(scene::Id object, float3 low, float3 high,
                             const std::stop_token& stop) {
  if (scene_.materials.empty()) return 0;
  Finding finding = {scene_.objects.at(object), nullptr, 0};
  finding.mesh = scene_.meshes.at(finding.object->mesh);
  Finding& known = findings_[object];
  // Grids are too large to look at after each move.
  const bool is_as_known =
      known.mesh == finding.mesh &&
      (finding.mesh->voxel_step > 0 ? known.object->materials == finding.object->materials
                                    : known.object == finding.object);
  if (is_as_known) return known.contrast;

  for (const scene::Id material : finding.object->materials) {
    if (!scene_.materials.contains(material)) continue;
    throw_if_stopped(stop);
    if (!shading_) {
      auto fresh = std::make_unique<HostShading>(shader::compile);
      fresh->set_materials(scene_, scene_.materials);
      shading_ = std::move(fresh);
    }
    shading_->with_object(finding.mesh, *finding.object, stop, [&](const kernel::SceneView& view) {
      const uint32_t index = shading_->materials().indices().at(material);
      finding.contrast = std::max(finding.contrast, contrast_in(view, index, low, high));
    });
  }
  known = std::move(finding);
  return known.contrast;
}

}  // namespace kiln
