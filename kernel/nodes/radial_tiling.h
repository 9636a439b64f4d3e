#pragma once

// Coordinates around a polygon with rounded corners. A fractional number of sides leaves a last,
// narrower segment. Each half of a segment is a flat part, then half of a rounded corner.

#include "kernel/nodes/node.h"

namespace kiln::kernel {

struct RadialTilingIn {
  float3 vector;
  float sides, roundness;
  Switch normalize;
};

struct RadialTilingOut {
  float3 coordinates;
  float id, width, rotation;
};

// With two sides, all hangs on the sign of the cosine of a right angle, as a float holds that
// angle. A GPU's fast cosine is too coarse there.
KERNEL_FN float cosine_of(float angle) {
  constexpr float kRoundingOfRightAngle = 4.371139e-8f;
  const float rest = kPi / 2 - fabsf(angle) - kRoundingOfRightAngle;
  return fabsf(rest) < 1e-3f ? rest : cosf(angle);
}
KERNEL_FN float tangent_of(float angle) { return sinf(angle) / cosine_of(angle); }

struct HalfSegment {
  float angle;     // From the segment's middle to its corner.
  float flat;      // The part of that angle where the outline is straight.
  float straight;  // The share of the side that is not rounded.
  float2 center;   // Of the corner's circle, with the corner on +X and the segment above.
  float radius;    // Of that circle.
  float scale;     // Of the distance from the middle of the polygon.

  KERNEL_FN float bend() const { return angle - flat; }
  // Over this angle, lengths along the outline ease from distances into angles.
  KERNEL_FN float easing() const { return bend() * straight; }
  // The length of the whole half, on the outline whose straight part is `depth` from the middle.
  KERNEL_FN float length_at(float depth) const {
    return depth * tangent_of(flat) + easing() * (depth - 1) / 2 + bend();
  }
};

KERNEL_FN float flat_angle(float angle, float roundness) {
  return roundness == 0 ? angle : atanf((1 - roundness) * tangent_of(angle));
}

// Beside or in the last segment. There the polygon is scaled to bring that segment's side to 1.
KERNEL_FN HalfSegment half_at_last_corner(float regular, float last, float roundness,
                                          bool in_last) {
  const float flat = flat_angle(last, roundness);
  const float radius = roundness * tangent_of(last) / tangent_of((regular + last) / 2);
  const float2 center = {cosine_of(last - flat) / cosine_of(flat) - radius * cosine_of(last),
                         radius * sinf(last) - sinf(last - flat) / cosine_of(flat)};
  const float scale = cosine_of(regular) / cosine_of(last);
  if (in_last) return {last, flat, 1 - roundness, {center.x, -center.y}, radius, scale};
  const float bend =
      atanf((center.y + radius * sinf(regular)) / (center.x + radius * cosine_of(regular)));
  return {regular, regular - bend, tangent_of(regular - bend) / tangent_of(regular),
          center,  radius,         scale};
}

KERNEL_OUTLINED RadialTilingOut radial_coordinates(RadialTilingIn in) {
  const float sides = max(in.sides, 2.0f), roundness = saturate(in.roundness);
  const float regular = exact_divide(kPi, sides);
  const float distance = sqrtf(square(in.vector.x) + square(in.vector.y));
  const float bearing = atan2f(in.vector.y, in.vector.x) + (in.vector.y < 0 ? kTwoPi : 0.0f);
  const float id = floorf(bearing / (2 * regular));
  const bool has_last = fract(sides) != 0;
  const bool in_last = has_last && id == floorf(sides);
  const float last = kPi - floorf(sides) * regular;
  const float rotation = 2 * regular * id + (in_last ? last : regular);
  const float turn = fabsf(bearing - rotation);

  HalfSegment half = {regular,       flat_angle(regular, roundness),
                      1 - roundness, {(1 - roundness) / cosine_of(regular), 0},
                      roundness,     1};
  const bool is_slab = sides == 2 && roundness == 0;  // Its sides have no end.
  float width = is_slab ? 0.0f : half.length_at(1);
  if (has_last && (in_last || id == (bearing < rotation ? 0 : floorf(sides) - 1))) {
    half = half_at_last_corner(regular, last, roundness, in_last);
  }
  if (in_last)
    width = tangent_of(half.flat) + half.scale * half.bend() + half.easing() * (1 - half.scale) / 2;

  const float own_scale = in_last ? half.scale : 1.0f;
  float depth = distance * cosine_of(turn);
  float along = distance * sinf(turn);
  float whole = half.length_at(depth);
  if (turn > half.flat) {
    const float to_center =
        half.center.x * cosine_of(half.angle - turn) + half.center.y * sinf(half.angle - turn);
    const float outline = to_center + sqrtf(square(to_center) + square(half.radius) -
                                            square(half.center.x) - square(half.center.y));
    depth = distance / outline * half.scale / own_scale;
    const float bent = turn - half.flat;
    const float eased = min(bent, half.easing());
    const float start_depth = distance * cosine_of(half.flat);
    along = distance * sinf(half.flat) + bent +
            (start_depth - 1) * (eased - safe_divide(square(eased), 2 * half.easing()));
    whole = half.length_at(mix(depth, start_depth, bent / half.bend()));
  }

  along = distance == 0 ? 0.0f : bearing < rotation ? -along : along;
  depth *= own_scale;
  if (in.normalize.on == 0) return {{along * own_scale, depth - 1, 0}, id, width, rotation};
  return {
      {0.5f + 0.5f * (is_slab ? along : safe_divide(along, whole)), depth, 0}, id, width, rotation};
}

KERNEL_FN RadialTilingOut radial_tiling(const RadialTilingIn& in) { return radial_coordinates(in); }

}  // namespace kiln::kernel
