#include "engine/light/lamps.h"

#include <algorithm>
#include <cmath>

namespace kiln::light {
namespace {

using kernel::Emitter;
using kernel::EmitterKind;
using kernel::kPi;

// Each returns the radiance of one unit of strength.

float shape_point(const scene::Light& light, Emitter& emitter) {
  emitter.head.kind = EmitterKind::Point;
  emitter.shape.radius = light.radius;
  if (light.radius > 0)
    emitter.head.flags |= kernel::kHitByRays | (light.soft_falloff ? 0U : kernel::kSphere);
  const float area = light.radius > 0 ? 4 * kPi * light.radius * light.radius : 4.0f;
  return 1 / (kPi * (light.normalize ? area : 1.0f));
}

float shape_spot(const scene::Light& light, const kernel::Transform& to_object, Emitter& emitter) {
  const float radiance = shape_point(light, emitter);
  emitter.head.kind = EmitterKind::Spot;
  emitter.shape.u = to_object.x.axis;
  emitter.shape.v = to_object.y.axis;
  emitter.shape.axis = -to_object.z.axis;
  emitter.beam.edge = std::cos(light.spot_size / 2);
  emitter.beam.slope = 1 / std::max((1 - emitter.beam.edge) * light.spot_blend, 1e-12f);
  return radiance;
}

float shape_sun(const scene::Light& light, Emitter& emitter) {
  const float half_angle = std::min(light.sun_angle, kPi) / 2;
  emitter.head.kind = EmitterKind::Sun;
  emitter.shape.radius = 2 * kernel::square(std::sin(half_angle / 2));
  if (emitter.shape.radius < 1e-12f) {
    emitter.shape.radius = 0;
    return 1;
  }
  emitter.head.flags |= kernel::kHitByRays;
  return light.normalize ? 1 / (kPi * kernel::square(std::sin(half_angle))) : 1.0f;
}

float shape_area(const scene::Light& light, const kernel::Transform& to_world, Emitter& emitter) {
  emitter.head.kind = EmitterKind::Area;
  const kernel::float3 u = transform_direction(to_world, {light.size_x, 0, 0});
  const kernel::float3 v = transform_direction(to_world, {0, light.size_y, 0});
  const kernel::float3 across = cross(u, v);
  if (!(length_squared(across) > 1e-30f)) return 0;
  // The kernels need square axes, which a sheared parent would not leave.
  const kernel::float3 normal = normalize(across);
  emitter.shape.u = u;
  emitter.shape.v = normalize(cross(normal, u)) * length(v);
  emitter.shape.axis = dot(normal, emitter.shape.axis) > 0 ? normal : -normal;
  if (light.ellipse) emitter.head.flags |= kernel::kEllipse;
  if (light.spread > 0) emitter.head.flags |= kernel::kHitByRays;

  const double half_spread = double{light.spread} / 2;
  emitter.beam.edge = kernel::kLargest;
  if (light.spread < kPi - 1e-4f) {
    emitter.beam.edge = float(std::tan(half_spread));
    emitter.beam.slope = float(1 / std::max(std::tan(half_spread) - half_spread, 1e-30));
  }
  const float area = length(u) * length(v) * (light.ellipse ? kPi / 4 : 1.0f);
  return 1 / (kPi * (light.normalize ? area : 1.0f));
}

// As in Cycles, a sun needs its Z axis, and spots and areas need all three.
bool is_flattened(scene::LightType type, const kernel::Transform& to_world) {
  const kernel::float3 scale = abs(to_world.x.axis) + abs(to_world.y.axis) + abs(to_world.z.axis);
  if (type == scene::LightType::Point) return false;
  return (type == scene::LightType::Sun ? scale.z : smallest(scale)) == 0;
}

}  // namespace

std::optional<Emitter> lamp_emitter(const scene::Light& light, const kernel::Instance& instance,
                                    uint32_t visibility) {
  if (is_flattened(light.type, instance.to_world)) return std::nullopt;
  Emitter emitter = {};
  emitter.head.flags = visibility | (light.cast_shadow ? kernel::kCastsShadow : 0U) |
                       (light.shadow_caustics ? kernel::kCastsCaustics : 0U);
  emitter.head.max_bounces = light.max_bounces;
  emitter.shape.position = translation(instance.to_world);
  emitter.shape.axis = normalize_or(transform_direction(instance.to_world, {0, 0, -1}), {0, 0, -1});
  emitter.shape.primitive = kernel::kNone;

  float radiance = 0;
  switch (light.type) {
    case scene::LightType::Point: radiance = shape_point(light, emitter); break;
    case scene::LightType::Spot: radiance = shape_spot(light, instance.to_object, emitter); break;
    case scene::LightType::Sun: radiance = shape_sun(light, emitter); break;
    case scene::LightType::Area: radiance = shape_area(light, instance.to_world, emitter); break;
  }
  if (!light.multiple_importance) emitter.head.flags &= ~kernel::kHitByRays;
  emitter.source.radiance =
      kernel::float3{light.strength[0], light.strength[1], light.strength[2]} * radiance;
  if (is_zero(emitter.source.radiance) || !is_finite(emitter.source.radiance)) return std::nullopt;
  return emitter;
}

}  // namespace kiln::light
