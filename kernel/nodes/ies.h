#pragma once

// The IES texture: a lamp's measured intensity by direction.

#include "kernel/nodes/node.h"

namespace kiln::kernel {

// The table's floats are the bearings, the angles from straight down, and then the intensities of
// each bearing. Both kinds of angle ascend, and there are at least two of each.
struct LightProfile {
  Table table;
  uint32_t bearings, tilts;
};

struct IesIn {
  float3 vector;
  float strength;
  LightProfile profile;
  Switch fades;  // The samples past the ends are 0.
};

struct ProfileSpan {
  int32_t first;  // Negative outside the angles.
  float fraction;
};

KERNEL_FN ProfileSpan find_span(const float* angles, int32_t count, float angle) {
  if (!(angle >= load(angles) && angle < load(angles + count - 1))) return {-1, 0};
  int32_t first = 0;
  KERNEL_NO_UNROLL
  for (int32_t spans = count - 1; spans > 1; spans -= spans / 2) {
    if (load(angles + first + spans / 2) <= angle) first += spans / 2;
  }
  const float start = load(angles + first);
  return {first, safe_divide(angle - start, load(angles + first + 1) - start)};
}

// The Catmull-Rom spline at a distance in samples.
KERNEL_FN float catmull_rom(float distance) {
  const float d = fabsf(distance);
  return d < 1 ? 1 - d * d * (2.5f - 1.5f * d) : square(2 - d) * (1 - d) / 2;
}

KERNEL_FN ValueOut ies_texture(const IesIn& in, const ShadingPoint& point) {
  const auto columns = int32_t(in.profile.bearings), rows = int32_t(in.profile.tilts);
  const float* bearings = &point.scene.node_tables[in.profile.table.first].x;
  const float* tilts = bearings + columns;
  const float3 direction = normalize_or(in.vector, {});
  const ProfileSpan column = find_span(bearings, columns, atan2f(direction.x, direction.y) + kPi);
  const ProfileSpan row = find_span(tilts, rows, safe_acos(-direction.z));
  if (column.first < 0 || row.first < 0) return {0};

  // Past an end, Cycles mirrors the samples around straight down and repeats a nearby one
  // elsewhere.
  const bool from_nadir = load(tilts) < 1e-7f;
  float total = 0;
  KERNEL_NO_UNROLL
  for (int32_t tap = 0; tap < 16; ++tap) {
    int32_t x = column.first + tap / 4 - 1, y = row.first + tap % 4 - 1;
    const float weight = catmull_rom(float(x - column.first) - column.fraction) *
                         catmull_rom(float(y - row.first) - row.fraction);
    if (y < 0 && from_nadir) y = 1;
    if (in.fades.on != 0 && (x < 0 || x == columns || y < 0 || y == rows)) continue;
    x = x == columns ? columns - 2 : max(x, 0);
    y = clamp(y, 0, rows - 1);
    total += weight * load(tilts + rows + x * rows + y);
  }
  return {in.strength * max(total, 0.0f)};
}

}  // namespace kiln::kernel
