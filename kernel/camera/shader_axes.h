#pragma once

// The camera's space as shaders and passes see it, which is Cycles': the camera looks along +Z, a
// mirror ball along -Y, and any other panorama along +X.

#include "kernel/data/settings.h"

namespace kiln::kernel {

KERNEL_FN float3 to_shader_axes(const Camera& camera, float3 v) {
  if (camera.panorama.kind == PanoramaKind::None) return {v.x, v.y, -v.z};
  return camera.panorama.kind == PanoramaKind::MirrorBall ? float3{v.x, v.z, v.y}
                                                          : float3{-v.z, -v.x, v.y};
}

KERNEL_FN float3 from_shader_axes(const Camera& camera, float3 v) {
  const bool is_own_inverse = camera.panorama.kind == PanoramaKind::None ||
                              camera.panorama.kind == PanoramaKind::MirrorBall;
  return is_own_inverse ? to_shader_axes(camera, v) : float3{-v.y, v.z, -v.x};
}

}  // namespace kiln::kernel
