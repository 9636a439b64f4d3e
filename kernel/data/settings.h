#pragma once

// The camera and the integrator's settings, as the kernels read them.

#include "kernel/base/transform.h"
#include "kernel/data/behaviours.h"
#include "kernel/data/panorama.h"

namespace kiln::kernel {

constexpr uint32_t kFilterTableSize = 1024;
constexpr uint32_t kJitterTableSize = 1024;

// The pixel filter reaches into the nearest quarters of the pixels around. Along each axis:
struct QuarterReach {
  float share;   // Of a pixel's samples, those that fall past one of its sides.
  float weight;  // In a pixel's colour, of the quarters past one of its sides.
};

struct Camera {
  Transform to_world;  // Rigid; it looks along -Z.
  Transform to_camera;
  float2 corner;      // The frame's bottom left, in camera space (at depth 1 in perspective).
  float2 pixel_size;  // In the same units.
  float2 frame_size;
  uint32_t orthographic;
  float clip_start;
  float clip_end;
  float aperture_radius;
  float focus_distance;
  uint32_t blades;
  float blade_rotation;
  float inverse_ratio;
  const float* filter_offsets;  // The pixel filter's inverse CDF, kFilterTableSize + 1 values.
  const float2* jitter;         // In its place, unless null: the offset of each sample.
  QuarterReach quarter_reach;
  Panorama panorama;
  SphericalStereo stereo;
  float2 window_corner, window_size;  // Of the frame, in the shaders' Window coordinates.
};

constexpr uint32_t kMaxBounces = 1022;

// What a render's random numbers depend on, besides the pixel, the sample and the bounce.
struct NoiseSource {
  uint32_t seed;
  uint32_t next_seed;
  uint32_t share_of_next;  // Of the picture, in 65,536ths.
  uint32_t is_blue;

  // For a use that has no dimensions of its own in a Sampler.
  KERNEL_FN NoiseSource inverted() const { return {~seed, ~next_seed, share_of_next, is_blue}; }
};

// A path goes on while no count exceeds its limit.
struct Integrator {
  BlenderVersion blender_version;
  NoiseSource noise;
  uint32_t max_bounces;
  uint32_t diffuse_bounces;
  uint32_t glossy_bounces;
  uint32_t transmission_bounces;
  uint32_t transparent_path_limit;    // Reaching it ends a path.
  uint32_t transparent_shadow_limit;  // The most surfaces that a path and its shadow ray may cross.
  uint32_t min_bounces;
  uint32_t min_transparent_bounces;
  float clamp_direct;  // Of the sum of the channels.
  float clamp_indirect;
  float inverse_filter_glossy;  // 0 when it is off.
  uint32_t reflective_caustics;
  uint32_t refractive_caustics;
  uint32_t transparent_film;
  float transparent_glass_alpha;  // Glass up to this roughness shows the film; negative for none.
  uint32_t volume_bounces;
  uint32_t volume_steps;  // Textured volumes are marched as in Cycles, with the bias of that.
  uint32_t volume_max_steps;
  float volume_step_rate;
  uint32_t ao_bounces;  // Fast GI replaces the bounces after so many; 0 is off.
  float ao_factor;
  float ao_distance;
  float ao_added;
};

}  // namespace kiln::kernel
