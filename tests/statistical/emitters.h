#pragma once

#include "engine/geometry/kernel_types.h"
#include "engine/light/lamps.h"
#include "engine/scene/matrix.h"

namespace kiln::kernel {

using scene::LightType;

inline Emitter placed(const scene::Light& light, scene::Vec3 position,
                      scene::Vec3 angles = {0.3f, -0.2f, 0.5f}) {
  const scene::Matrix to_world = scene::compose(position, angles, {1, 1, 1});
  Instance instance = {};
  instance.to_world = {to_kernel(to_world)};
  instance.to_object = {to_kernel(scene::inverse(to_world).value())};
  return light::lamp_emitter(light, instance, scene::kAllRays).value();
}

inline scene::Light lamp(LightType type, float size, bool variant = false, float spread = kPi) {
  scene::Light light;
  light.type = type;
  light.radius = light.sun_angle = light.size_x = size;
  light.size_y = size / 2;
  light.soft_falloff = !variant;
  light.ellipse = variant;
  light.spot_size = 1.4f;
  light.spread = spread;
  return light;
}

inline Emitter triangle(float3 corner, float3 u, float3 v,
                        uint32_t sides = kEmitsFront | kEmitsBack) {
  Emitter emitter = {{EmitterKind::Triangle, sides, 0, 0}, {splat(1), 0}, {}, {}};
  emitter.shape = {corner, 0, u, 0, v, 0, normalize(cross(u, v)), 0};
  return emitter;
}

}  // namespace kiln::kernel
