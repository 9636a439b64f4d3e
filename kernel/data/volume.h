#pragma once

// What rays need to find their way through textured volumes, and what they find there.

#include "kernel/data/lights.h"

namespace kiln::kernel {

// A number that is not negative, with four bits of mantissa. The codes have the numbers' order.
struct Coarse {
  static constexpr uint32_t kDroppedBits = 19;
  static constexpr uint32_t kMask = 0xFFF;

  static KERNEL_FN uint32_t below(float value) { return as_uint(value) >> kDroppedBits & kMask; }
  static KERNEL_FN uint32_t above(float value) {
    return (as_uint(value) + (1U << kDroppedBits) - 1) >> kDroppedBits & kMask;
  }
  static KERNEL_FN float value(uint32_t code) { return as_float((code & kMask) << kDroppedBits); }
};

// What is known of a medium in one cell of its grid. Probes found it, so it may be wrong.
struct MajorantCell {
  static constexpr uint32_t kMostLevels = 8;

  uint32_t bits;

  static KERNEL_FN MajorantCell of(float least, float most, float glow, uint32_t level) {
    const uint32_t high = Coarse::above(most);
    const auto share = uint32_t(min(safe_divide(least, Coarse::value(high)) * 32, 31.0f));
    return {high << 20 | Coarse::above(glow) << 8 | share << 3 | level};
  }

  // Of the extinction.
  KERNEL_FN float most() const { return Coarse::value(bits >> 20); }
  KERNEL_FN float least() const { return most() * float(bits >> 3 & 31) / 32; }
  // How many samples its emission deserves.
  KERNEL_FN float glow() const { return Coarse::value(bits >> 8); }
  // It stands for the aligned block of 2^level cells on a side that it is in.
  KERNEL_FN uint32_t level() const { return bits & (kMostLevels - 1); }
};

// The cells of one volume, in its object's space. The world's grow with the distance from its
// origin: each of their coordinates is warped first.
struct alignas(16) MajorantGrid {
  static constexpr float kWorldOctaves = 24;

  float3 scale;  // With the offset, from a position to a number of cells.
  uint32_t first_cell;
  float3 offset;
  MajorantCell outside;
  uint32_t size[3];

  static KERNEL_FN float3 warped(float3 position) {
    return each(position, [](float x) { return copysignf(log2f(1 + fabsf(x)), x); });
  }
  static KERNEL_FN float3 unwarped(float3 place) {
    return each(place, [](float x) { return copysignf(exp2f(fabsf(x)) - 1, x); });
  }

  KERNEL_FN float3 extent() const { return {float(size[0]), float(size[1]), float(size[2])}; }
  KERNEL_FN float3 position_of(float3 cells, bool is_world) const {
    return is_world ? unwarped((cells - offset) / scale) : (cells - offset) / scale;
  }
};

// The world's grid comes first. An object has one for each slot, from its `first_grid` on.
struct MajorantsView {
  const MajorantGrid* grids;
  const MajorantCell* cells;
};

// What the eight probes around a corner of the cells found.
struct ProbedCorner {
  uint32_t least : 12, most : 12;  // Of the extinction, as Coarse codes.
  uint32_t emission_exponent : 8;
};

struct alignas(16) ProbedGrid {
  MajorantGrid grid;
  uint32_t first_corner;
  uint32_t first_instance;  // kNone for the world.
  uint32_t instance_count;  // They share the grid, so the probes visit them at random.
  uint32_t material;
};

struct ProbeLaunch {
  const ProbedGrid* grids;
  ProbedCorner* corners;
  uint32_t grid_count;
  uint32_t first, count;
};

// A place on a ray, and what it scatters of the path's light.
struct alignas(16) Scatterer {
  float3 weight;
  float t;
  float phase[2];
  uint32_t is_fournier_forand;
  float density;  // In proportion to that of picking this place by what it scatters; 0 for none.
};

// A path's way through the media up to the next surface.
struct alignas(16) VolumeWalk {
  // What is drawn before it starts.
  struct alignas(16) Plan {
    float4 random;
    float reach;
    float mark;  // A place that is aimed at a light; negative for none.
    float light_probability;
    uint32_t noise;
    LightId light;
    float step_phase;
    float within_step;
  } plan;

  struct alignas(16) Totals {
    float3 throughput;  // Zero unless the path gets through.
    float scattered;    // The weight of `picked` is to be multiplied by it.
    float3 emitted;
    float density_scale;
    float3 bounce_albedo;
    float bounce_scale;  // Of the weight of `bounce`; 0 unless the path bounces.
  } totals;

  Scatterer picked, marked;  // For a light sample: by what it scatters, and at the plan's mark.
  Scatterer bounce;
};

}  // namespace kiln::kernel
