#pragma once

// The denoiser's guides look through mirrors and clear surfaces, to the first that is rough.

#include "kernel/closure/albedo.h"
#include "kernel/closure/closures.h"
#include "kernel/film/planes.h"
#include "kernel/geometry/surface.h"

namespace kiln::kernel {

// The guides' depth counts from the camera, and a camera ray starts at the clipping plane.
KERNEL_FN float clipped_distance(const SceneView& scene, float3 direction, Bounces bounces) {
  if (bounces.overall != 0 ||
      !scene.integrator.blender_version.has(Behaviour::DenoisingDepthFromCamera))
    return 0;
  const float clipped = max(scene.camera.clip_start, 0.0f);
  if (scene.camera.panorama.kind != PanoramaKind::None) return clipped;
  return safe_divide(clipped, -transform_direction(scene.camera.to_camera, direction).z);
}

// Adds this surface's part, and returns the weight that is left for those beyond.
template <bool kRare>
KERNEL_FN float3 write_guides(const FilmView& film, uint32_t pixel, uint32_t flags,
                              const ShadingPoint& point, const Closures& closures, float3 weight,
                              float distance) {
  const SceneView& scene = point.scene;
  const BlenderVersion version = scene.integrator.blender_version;
  const bool gradual = version.has(Behaviour::GradualDenoisingRoughness);
  float3 normal = {};
  float3 rough_albedo = {};
  float3 sharp_albedo = {};
  float total = 0;
  float rough = 0;
  float roughness = 0;
  KERNEL_NO_UNROLL
  for (uint32_t i = 0; i < closures.count; ++i) {
    const Lobe& lobe = closures.lobes[i];
    const float3 albedo =
        kRare && lobe.kind() == LobeKind::Portal
            ? lobe.share.weight
            : lobe_albedo<kRare>(lobe, point.incoming, *scene.energy, version).total();
    const float share = gradual ? average(albedo) : lobe.share.sample_weight;
    const float alpha = sqrtf(squared_alpha(lobe));
    const float is_rough = max(gradual ? smoothstep(alpha / 0.15f) : float(alpha > 0.075f),
                               float(film.has_shallow_guides));
    const bool shows_tangent = kRare && lobe.kind() == LobeKind::HuangHair;
    normal +=
        (shows_tangent ? unpack_direction(lobe.shape.tangent) : lobe.orientation.normal) * share;
    rough_albedo += albedo * is_rough;
    sharp_albedo += albedo * (1 - is_rough);
    total += share;
    rough += share * is_rough;
    roughness += share * sqrtf(alpha);
  }

  const float with_clear = total + average(closures.transparency);
  const float kept = gradual ? smoothstep(safe_divide(rough, total) / 0.5f)
                             : float(with_clear == 0 || rough * 4 > with_clear);
  const float normal_weight = safe_divide(kept, with_clear) * (gradual ? average(weight) : 1.0f);
  const float depth = distance + clipped_distance(scene, -point.incoming, point.bounces);
  add_to_guide(film, kGuideAlbedo, pixel, flags, weight * rough_albedo * kept);
  add_to_guide(film, kGuideNormal, pixel, flags, normal * normal_weight, depth * average(weight));
  if (point.bounces.total() == 0) {
    add_if_wanted(film, kGuideSpecular, pixel, weight * sharp_albedo,
                  safe_divide(roughness, total) * average(weight));
  }
  return weight * (sharp_albedo * (1 - kept) + closures.transparency * (gradual ? 1 : 1 - kept));
}

}  // namespace kiln::kernel
