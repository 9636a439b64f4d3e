#pragma once

// Suns and the world.

#include "kernel/geometry/texture.h"
#include "kernel/light/light_sample.h"
#include "kernel/sampling/shapes.h"

namespace kiln::kernel {

KERNEL_FN EmitterSample sample_sun(const Emitter& sun, float2 random) {
  const float height = sun.shape.radius;
  return {frame_around(-sun.shape.axis).to_world(sample_cone(height, random)), kLargest, 1,
          height > 0 ? cone_pdf(height) : 1.0f};
}

KERNEL_FN EmitterSample hit_sun(const Emitter& sun, float3 direction) {
  if (!(length_squared(direction + sun.shape.axis) < 2 * sun.shape.radius)) return {};
  return {direction, kLargest, 1, cone_pdf(sun.shape.radius)};
}

struct CdfCell {
  uint32_t index;
  float position;  // From 0 to 1 over all cells.
  float density;
};

KERNEL_FN CdfCell invert_cdf(const float* cdf, uint32_t cells, float random) {
  uint32_t first = 0;
  for (uint32_t count = cells; count > 1;) {
    const uint32_t half = count / 2;
    if (load(cdf + first + half) <= random) first += half;
    count -= half;
  }
  const float low = load(cdf + first);
  const float share = load(cdf + first + 1) - low;
  return {first, (float(first) + (random - low) / share) / float(cells), share * float(cells)};
}

KERNEL_FN float per_solid_angle(float density, float3 direction) {
  const float level = sqrtf(direction.x * direction.x + direction.y * direction.y);
  return density / (2 * kPi * kPi * max(level, 1e-6f));
}

KERNEL_FN float world_cell_pdf(const WorldMap& map, float3 direction) {
  const float2 uv = direction_to_equirectangular(direction);
  const uint32_t row = min(uint32_t(saturate(uv.y) * float(map.height)), map.height - 1);
  const uint32_t column = min(uint32_t(saturate(uv.x) * float(map.width)), map.width - 1);
  const float* cell = map.column_cdf + row * (map.width + 1) + column;
  const float share =
      (load(map.row_cdf + row + 1) - load(map.row_cdf + row)) * (load(cell + 1) - load(cell));
  return per_solid_angle(share * float(map.width * map.height), direction);
}

KERNEL_FN float world_sun_pdf(const WorldSun& sun, float3 direction) {
  return length_squared(direction - sun.direction) < 2 * sun.height ? cone_pdf(sun.height) : 0.0f;
}

KERNEL_FN float with_world_sun(const WorldSun& sun, float3 direction, float cell_pdf) {
  return (1 - sun.share) * cell_pdf + sun.share * world_sun_pdf(sun, direction);
}

KERNEL_FN float world_pdf(const WorldMap& map, float3 direction) {
  return with_world_sun(map.sun, direction, world_cell_pdf(map, direction));
}

KERNEL_FN EmitterSample sample_world(const WorldMap& map, float2 random) {
  const WorldSun& sun = map.sun;
  if (random.y < sun.share) {
    const float3 direction =
        frame_around(sun.direction)
            .to_world(sample_cone(sun.height, {random.x, random.y / sun.share}));
    return {direction, kLargest, 1,
            mix(world_cell_pdf(map, direction), cone_pdf(sun.height), sun.share)};
  }
  const CdfCell row =
      invert_cdf(map.row_cdf, map.height, min((random.y - sun.share) / (1 - sun.share), kBelowOne));
  const CdfCell column =
      invert_cdf(map.column_cdf + row.index * (map.width + 1), map.width, random.x);
  const float3 direction = equirectangular_to_direction({column.position, row.position});
  return {direction, kLargest, 1,
          with_world_sun(sun, direction, per_solid_angle(row.density * column.density, direction))};
}

}  // namespace kiln::kernel
