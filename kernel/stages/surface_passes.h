#pragma once

// The passes that describe what the camera sees, through transparent surfaces.

#include "kernel/closure/albedo.h"
#include "kernel/closure/closures.h"
#include "kernel/film/planes.h"
#include "kernel/geometry/attribute.h"
#include "kernel/geometry/object_options.h"

namespace kiln::kernel {

class SurfacePasses {
 public:
  KERNEL_FN SurfacePasses(const FilmView& film, uint32_t pixel, const ShadingPoint& point,
                          const Closures& closures)
      : film_(film), pixel_(pixel), point_(point), closures_(closures) {}

  // Those that a pixel takes from one surface alone. Returns whether this one is solid enough.
  // Many files have the first sample's on by default, so every variant writes those.
  template <bool kFull>
  KERNEL_FN bool write_geometry(uint32_t sample) const {
    const SceneView& scene = point_.scene;
    if (sample == film_.first_sample) {
      const uint32_t object = load(&scene.instances[point_.instance].identity.object);
      store_if_wanted(film_, kPlace, pixel_, with_w(point_.position, depth()));
      store_if_wanted(film_, kIndices, pixel_,
                      {load(&scene.objects[object].pass_index),
                       load(&scene.materials[point_.material].emission.pass_index), 0, 0});
      const FirstHit hit = {point_.instance + 1, point_.primitive, point_.u, point_.v};
      store_if_wanted(film_, kFirstMotion, pixel_, bit_cast<float4>(hit));
    }
    if (average(opacity()) < film_.alpha_threshold) return false;
    if constexpr (!kFull) return true;

    add_if_wanted(film_, kSurfaceNormal, pixel_, mean_normal());
    if (film_.planes[kRoughness] != nullptr)
      add_if_wanted(film_, kRoughness, pixel_, splat(mean_roughness()));
    if (film_.planes[kUv] != nullptr) {
      const AttributeValue uv =
          read_attribute(scene, kDefaultUv, point_.primitive, point_.instance, point_.u, point_.v);
      if (uv.components != 0) add_to_plane(film_, kUv, pixel_, {uv.value.x, uv.value.y, 1, 0});
    }
    return true;
  }

  // Those to which each surface adds, as far as it shows.
  template <bool kRare>
  KERNEL_FN void write_layers(float3 throughput) const {
    const SceneView& scene = point_.scene;
    ByKind color = {};
    KERNEL_NO_UNROLL
    for (uint32_t i = 0; i < closures_.count; ++i) {
      color.add(lobe_albedo<kRare>(closures_.lobes[i], point_.incoming, *scene.energy,
                                   scene.integrator.blender_version));
    }
    add_if_wanted(film_, kDiffuseColor, pixel_, color.diffuse * throughput);
    add_if_wanted(film_, kGlossyColor, pixel_, color.glossy * throughput);
    add_if_wanted(film_, kTransmissionColor, pixel_, color.transmission * throughput);
    add_if_wanted(film_, kClearness, pixel_,
                  {(1 - mist()) * average(throughput * opacity()), 0, 0});

    const float coverage = average(throughput) * (1 - average(closures_.transparency));
    if (film_.matte_slots == 0 || !(coverage > 0)) return;
    const ObjectOptions& options = object_options_of(scene, point_.instance);
    const uint32_t ids[] = {options.object_matte,
                            scene.object_options.material_mattes[point_.material],
                            options.asset_matte};
    KERNEL_NO_UNROLL
    for (uint32_t kind = 0; kind < 3; ++kind)
      add_to_matte(film_, Plane(kObjectMattes + kind), pixel_, ids[kind], coverage);
  }

 private:
  KERNEL_FN float3 opacity() const { return saturate(splat(1) - closures_.transparency); }

  KERNEL_FN float depth() const {
    const Camera& camera = point_.scene.camera;
    const float3 seen = transform_point(camera.to_camera, point_.position);
    return camera.panorama.kind == PanoramaKind::None ? -seen.z : length(seen);
  }

  KERNEL_FN float mist() const {
    const Camera& camera = point_.scene.camera;
    const float distance = camera.orthographic != 0
                               ? fabsf(depth())
                               : length(point_.position - translation(camera.to_world));
    const float share = saturate((distance - film_.mist_start) * film_.inverse_mist_depth);
    return share > 0 ? powf(share, film_.mist_falloff) : 0.0f;
  }

  KERNEL_FN float3 mean_normal() const {
    const bool sees_through = point_.scene.bake.mode == BakeMode::None;
    float3 normal = closures_.normal * (sees_through ? fabsf(average(closures_.transparency)) : 0);
    KERNEL_NO_UNROLL
    for (uint32_t i = 0; i < closures_.count; ++i) {
      const Lobe& lobe = closures_.lobes[i];
      normal += lobe.orientation.normal * average(lobe.share.weight);
    }
    return normalize_or(normal, closures_.normal);
  }

  // A Principled BSDF gives its Roughness input, since plain diffuse lobes have no say.
  KERNEL_FN float mean_roughness() const {
    float total = 0, weights = 0;
    KERNEL_NO_UNROLL
    for (uint32_t i = 0; i < closures_.count; ++i) {
      const Lobe& lobe = closures_.lobes[i];
      if (is_diffuse(lobe) && lobe.kind() != LobeKind::OrenNayar) continue;
      const float weight = fabsf(average(lobe.share.weight));
      total += weight * (is_diffuse(lobe) ? lobe.shape.x : sqrtf(sqrtf(squared_alpha(lobe))));
      weights += weight;
    }
    return weights > 0 ? total / weights : 1.0f;
  }

  const FilmView& film_;
  uint32_t pixel_;
  const ShadingPoint& point_;
  const Closures& closures_;
};

}  // namespace kiln::kernel
