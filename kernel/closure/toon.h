#pragma once

// Even light inside a cone around the normal or the mirror direction, with a linear edge.

#include "kernel/closure/lobe.h"
#include "kernel/data/path.h"
#include "kernel/sampling/shapes.h"

namespace kiln::kernel {

struct ToonCone {
  float3 axis;
  float angle;
  float height;

  KERNEL_FN ToonCone(const Lobe& lobe, float3 incoming)
      : axis(lobe.kind() == LobeKind::GlossyToon ? reflect(incoming, lobe.orientation.normal)
                                                 : lobe.orientation.normal),
        angle(min(lobe.shape.x + lobe.shape.y, kPi / 2)),
        height(2 * square(sinf(angle / 2))) {}
};

KERNEL_FN LobeValue evaluate_toon(const Lobe& lobe, float3 incoming, float3 outgoing) {
  const float3 normal = lobe.orientation.normal;
  const ToonCone cone(lobe, incoming);
  const float angle = 2 * asinf(min(length(outgoing - cone.axis) / 2, 1.0f));
  if (angle >= cone.angle || dot(normal, outgoing) <= 0 || dot(normal, cone.axis) <= 0) return {};
  const float faded = saturate(safe_divide(angle - lobe.shape.x, lobe.shape.y));
  return {splat(cone_pdf(cone.height) * (1 - faded)), cone_pdf(cone.height)};
}

KERNEL_FN LobeSample sample_toon(const Lobe& lobe, float3 incoming, float2 random) {
  const float3 normal = lobe.orientation.normal;
  const ToonCone cone(lobe, incoming);
  const float3 direction = frame_around(cone.axis).to_world(sample_cone(cone.height, random));
  if (dot(normal, direction) <= 0 || dot(normal, cone.axis) <= 0) return {};
  return {
      direction, kReflected | (lobe.kind() == LobeKind::GlossyToon ? kGlossyRay : kDiffuseRay), {}};
}

}  // namespace kiln::kernel
