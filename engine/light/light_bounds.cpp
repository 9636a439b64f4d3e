#include "engine/light/light_bounds.h"

#include <algorithm>
#include <cmath>

namespace kiln::light {

using kernel::EmitterKind;
using kernel::float3;
using kernel::kPi;

namespace {

void bound_point(const kernel::Emitter& lamp, LightBounds& bounds) {
  const kernel::Emitter::Shape& shape = lamp.shape;
  bounds.low = shape.position - kernel::splat(shape.radius);
  bounds.high = shape.position + kernel::splat(shape.radius);
  bounds.intensity *= shape.radius > 0 ? kPi * shape.radius * shape.radius : 1.0f;
  bounds.facing_angle = kPi;
  if (lamp.head.kind != EmitterKind::Spot) return;

  // Scale widens the cone. With shear it is not bounded at all.
  bounds.axis = normalize_or(shape.axis, {0, 0, -1});
  const float shear = std::abs(dot(normalize(shape.u), bounds.axis)) +
                      std::abs(dot(normalize(shape.v), bounds.axis)) +
                      std::abs(dot(normalize(shape.u), normalize(shape.v)));
  if (!(shear < 1e-3f)) return;
  const float widening = length(shape.axis) / std::min(length(shape.u), length(shape.v));
  bounds.facing_angle = 0;
  bounds.beam_angle =
      std::atan2(kernel::sine_from_cosine(lamp.beam.edge) * widening, lamp.beam.edge) + kBeamMargin;
}

}  // namespace

LightBounds LightBounds::of(const kernel::Emitter& emitter, float brightness) {
  const kernel::Emitter::Shape& shape = emitter.shape;
  const uint32_t flags = emitter.head.flags;
  LightBounds bounds;
  bounds.axis = shape.axis;
  bounds.beam_angle = kPi / 2;
  bounds.intensity = brightness;
  bounds.unlit_sets = emitter.beam.unlit_sets;
  if (emitter.head.kind == EmitterKind::Triangle) {
    bounds.low = shape.position + min(min(shape.u, shape.v), {});
    bounds.high = shape.position + max(max(shape.u, shape.v), {});
    bounds.intensity *= length(cross(shape.u, shape.v)) / 2;
    bounds.two_sided = (flags & kernel::kEmitsFront) != 0 && (flags & kernel::kEmitsBack) != 0;
    if ((flags & kernel::kEmitsFront) == 0) bounds.axis = -shape.axis;
    bounds.thickness = std::abs(dot(bounds.center() - shape.position, shape.axis));
  } else if (emitter.head.kind == EmitterKind::Mesh) {
    bounds.low = shape.position - shape.u;
    bounds.high = shape.position + shape.u;
    bounds.facing_angle = emitter.beam.edge;
    bounds.two_sided = (flags & kernel::kEmitsBack) != 0;
  } else if (emitter.head.kind == EmitterKind::Area) {
    const float3 reach = (abs(shape.u) + abs(shape.v)) * 0.5f;
    bounds.low = shape.position - reach;
    bounds.high = shape.position + reach;
    bounds.intensity *=
        length(shape.u) * length(shape.v) * ((flags & kernel::kEllipse) != 0 ? kPi / 4 : 1.0f);
    bounds.beam_angle = std::min(std::atan(emitter.beam.edge) + kBeamMargin, kPi / 2);
    bounds.intensity /= std::max(kernel::square(std::sin(bounds.beam_angle)), 1e-3f);
    bounds.has_lamps = true;
    bounds.thickness = 0;
    bounds.fades = emitter.beam.slope > 0;
  } else {
    bound_point(emitter, bounds);
    bounds.has_lamps = shape.radius > 0;
  }
  bounds.intensity = std::clamp(bounds.intensity, 1e-20f, 1e20f);
  return bounds;
}

void LightBounds::merge(const LightBounds& other) {
  if (other.is_empty()) return;
  if (is_empty()) {
    *this = other;
    return;
  }
  low = min(low, other.low);
  high = max(high, other.high);
  intensity += other.intensity;
  beam_angle = std::max(beam_angle, other.beam_angle);
  thickness = kernel::kLargest;
  fades &= other.fades;
  two_sided |= other.two_sided;
  has_lamps |= other.has_lamps;
  unlit_sets &= other.unlit_sets;
  if (facing_angle >= kPi) return;

  const float3 other_axis = two_sided && dot(axis, other.axis) < 0 ? -other.axis : other.axis;
  const float between = 2 * std::asin(std::min(length(axis - other_axis) / 2, 1.0f));
  if (between + other.facing_angle <= facing_angle) return;
  if (between + facing_angle <= other.facing_angle) {
    axis = other_axis;
    facing_angle = other.facing_angle;
    return;
  }
  const float widened = (facing_angle + between + other.facing_angle) / 2;
  const float3 side =
      normalize_or(other_axis - axis * dot(axis, other_axis), kernel::frame_around(axis).x);
  axis =
      normalize(axis * std::cos(widened - facing_angle) + side * std::sin(widened - facing_angle));
  facing_angle = std::min(widened, kPi);
}

float LightBounds::directions() const {
  const float outer = std::min(facing_angle + beam_angle, kPi);
  const float sine = std::sin(facing_angle);
  const float cosine = std::cos(facing_angle);
  return 2 * kPi * (1 - cosine) +
         kPi / 2 *
             (2 * (outer - facing_angle) * sine - std::cos(facing_angle - 2 * outer) + cosine);
}

float LightBounds::cost() const {
  // The squared diagonal, unlike the area, still tells rows of point lamps apart.
  return is_empty() ? 0 : intensity * directions() * length_squared(high - low);
}

kernel::LightNode LightBounds::node(uint32_t link, bool is_last) const {
  const float3 half = (high - low) * 0.50001f + abs(center()) * 2e-7f;
  const float rounding = length(half) * 1e-5f + largest(abs(center())) * 4e-7f;
  return {center(),
          intensity,
          half,
          link,
          axis,
          facing_angle >= kPi ? -1.0f : std::cos(facing_angle),
          std::cos(beam_angle) - 1e-4f,
          two_sided,
          fades,
          has_lamps,
          is_last,
          unlit_sets,
          std::min(thickness + rounding, dot(half, abs(axis)))};
}

}  // namespace kiln::light
