#pragma once

// Into and out of a subsurface. Its lobe has the entry's alpha, the anisotropy, the IOR and the
// method in `shape`, the albedo in `color` and the radii in `tint`.

#include "kernel/closure/closures.h"
#include "kernel/closure/shading_normal.h"
#include "kernel/geometry/surface.h"

namespace kiln::kernel {

KERNEL_FN BssrdfMethod method_of(const Lobe& lobe) { return BssrdfMethod(lobe.shape.tangent); }

// Zero when the path is lost.
KERNEL_FN float3 entry_direction(const Lobe& lobe, const ShadingPoint& point, float3 random) {
  if (method_of(lobe) == BssrdfMethod::Burley) return -point.true_normal;
  float3 normal = lobe.orientation.normal;
  if ((material_flags(point.scene, point.material) & kBumpCorrection) != 0)
    normal = reflecting_normal(normal, point.true_normal, point.incoming);
  const Frame frame = frame_around(normal);
  const float3 view = frame.to_local(point.incoming);

  float3 inward = -sample_cosine_hemisphere({random.x, random.y});
  if (method_of(lobe) != BssrdfMethod::Skin || random.z < 0.5f) {
    if (view.z <= 0) return {};
    const Distribution facets = {lobe.shape.x, lobe.shape.x, false};
    const float3 facet =
        facets.is_mirror() ? float3{0, 0, 1} : facets.sample_visible(view, {random.x, random.y});
    inward = refract(view, facet, lobe.shape.ior);
  }
  const float3 direction = frame.to_world(inward);
  return dot(direction, point.true_normal) < 0 ? normalize(direction) : float3{};
}

KERNEL_FN SubsurfaceEvent subsurface_event_of(const Lobe& lobe, const ShadingPoint& point,
                                              uint32_t path) {
  const bool probes = method_of(lobe) == BssrdfMethod::Burley;
  return {xyz(lobe.color),
          path,
          xyz(lobe.tint),
          lobe.shape.y,
          probes ? point.true_normal : point.normal,
          method_of(lobe),
          point.backfacing};
}

// At the exit a white diffuse lobe stands for the material, with its subsurfaces' mean normal.
KERNEL_FN void leave_subsurface(Closures& closures) {
  float3 normal = {};
  KERNEL_NO_UNROLL
  for (uint32_t i = 0; i < closures.count; ++i) {
    const Lobe& lobe = closures.lobes[i];
    if (lobe.kind() == LobeKind::Subsurface)
      normal += lobe.orientation.normal * average(lobe.share.weight);
  }
  closures.lobes[0].share = {splat(1), 1};
  closures.lobes[0].orientation = {normalize_or(normal, closures.normal),
                                   lobe_type(LobeKind::Diffuse, 0)};
  closures.count = 1;
  closures.transparency = {};
}

}  // namespace kiln::kernel
