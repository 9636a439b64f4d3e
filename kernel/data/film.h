#pragma once

#include "kernel/base/vector.h"

namespace kiln::kernel {

// What the film sums, four floats for each pixel. engine/film/passes.cpp makes passes of them.
enum Plane : uint32_t {
  kCombined,   // Light and transparency.
  kOtherHalf,  // With adaptive sampling, half of the samples' light goes here instead.
  kSteering,   // The samples that the pixel is to take, and their ratio to a typical pixel's.
  kQuarters,   // A run of planes: see QuarterLayers.
  kGuideAlbedo,
  kGuideNormal,    // And the depth.
  kGuideSpecular,  // Albedo and roughness.
  kPlace,          // Position and depth, of the first sample alone.
  kIndices,        // Of object and material, likewise.
  kFirstMotion,    // Likewise a FirstHit, until find_motion has turned it into a motion vector.
  // Only the full variant writes those from here on.
  kClearness,  // One minus the mist; then the weight of kMotion.
  kSurfaceNormal,
  kUv,
  kMotion,
  kBackwardMotion,
  kSpecularMotion,
  kMeanPosition,  // Only bakes have these two.
  kRoughness,
  kDiffuseColor,
  kGlossyColor,
  kTransmissionColor,
  kDiffuseDirect,  // Each kind of direct light is followed by its indirect.
  kDiffuseIndirect,
  kGlossyDirect,
  kGlossyIndirect,
  kTransmissionDirect,
  kTransmissionIndirect,
  kVolumeDirect,
  kVolumeIndirect,
  kEmission,
  kEnvironment,
  kOcclusion,
  kRays,        // How many a pixel's paths have traced.
  kUncaught,    // kCombined without the shadow catchers.
  kUnshadowed,  // The shadow catchers as if they were alone, and how often they were met.
  // Each of these is a run of planes.
  kLightGroups,
  kAovs,
  kObjectMattes,  // Cryptomatte: two pairs of an id and its coverage.
  kMaterialMattes,
  kAssetMattes,
  kPlaneCount,
};

// Where the four layers of each kind begin. The light, like kUncaught, leaves out the shadow
// catchers, and its fourth sum counts the samples that fell in the quarter, from whichever pixel.
enum QuarterLayers : uint32_t {
  kQuarterLight = 0,
  kQuarterAlbedo = 4,
  kQuarterNormal = 8,
  kQuarterLayerCount = 12,
};

struct alignas(16) FirstHit {
  uint32_t instance_and_one;  // 0 for the world.
  uint32_t primitive;
  float u, v;
};

struct AovKey {
  uint32_t name;  // Its hash.
  uint32_t is_color;
};

// With adaptive sampling, a word for each pixel. Its low bits count the samples that a resting
// pixel has, or that any other has missed.
enum PixelState : uint32_t { kResting = 1U << 31, kNoisy = 1U << 30, kSampleBits = kNoisy - 1 };

// One tile's sums over its samples.
struct FilmView {
  float4* planes[kPlaneCount];  // Null where no pass needs it.
  uint32_t x, y, width, height;
  uint32_t* pixel_states;
  uint32_t first_sample;
  uint32_t matte_slots;
  const AovKey* aovs;
  uint32_t aov_count;
  uint32_t has_surface_passes;
  // They end at mirrors and glass. With one sample, what lies beyond glass would be noise.
  uint32_t has_shallow_guides;
  float alpha_threshold;
  float mist_start, inverse_mist_depth, mist_falloff;
};

// How a pass is made of its plane.
enum class Formula : uint32_t {
  Picture,   // Combined, over its shadow catchers' shadows if `other` is set.
  Mean,      // Also for alpha, which exposure leaves alone.
  InCamera,  // The mean direction, in Cycles' camera space.
  AsStored,
  Depth,  // As stored, and far where nothing is.
  Mist,
  OverColor,   // Divided by the plane `other`.
  OverWeight,  // Divided by the motion's weight.
  Matte,       // The ids of rank 2 * `other` and the next.
  Samples,
  Shadows,     // The catchers' light, over what they would have alone.
  Baked,       // With the plane `addend`, over the colour `other`, and with Combined's alpha.
  BakedValue,  // The mean, and opaque.
  Quarters,    // The denoised quarters through the pixel filter, and the trust in them.
};

struct Resolve {
  float* pixels;
  Formula formula;
  Plane plane;
  uint32_t layer;  // In a run of planes.
  uint32_t other;
  uint32_t addend;
  uint32_t first_channel;
  uint32_t channels;
  uint32_t shown_channels;  // Unless 0, so many are shown as an opaque colour.
  uint32_t samples;
  float scale;
};

// One step of adaptive sampling's convergence check.
struct ConvergenceCheck {
  enum class Step : uint32_t { Judge, Spread, List } step;
  uint32_t samples;
  uint32_t next_batch;  // The samples until the next check.
  float threshold;      // 0 goes by the plane kSteering.
  float exposure;
  uint32_t* list;  // Of the pixels that need more samples, after their number.
};

// One step of planning the pixels' samples. The halves are denoised after the first.
struct Steering {
  enum class Step : uint32_t { Split, Compare, Blur, Plan } step;
  uint32_t samples;
  float typical_samples;
  float exposure;
  float3* halves[2];
  float3* albedo;
  float3* normal;
};

// Pictures of twice the tile's width and height.
struct Quarters {
  float3* light;  // Null if the tile was not denoised this way.
  float3* albedo;
  float3* normal;
  float exposure;
  // Whether another tile lies beyond the first column or row, and beyond the last.
  bool has_tile_before[2], has_tile_after[2];
};

}  // namespace kiln::kernel
