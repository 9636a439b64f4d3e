#pragma once

// What the wavefront keeps of paths, in 16-byte groups of fields that are read together.

#include "kernel/base/vector.h"

namespace kiln::kernel {

enum PathFlag : uint32_t {
  // What kind of ray it is; objects are visible to each kind or not.
  kCameraRay = 1,
  kDiffuseRay = 2,
  kGlossyRay = 4,
  kTransmissionRay = 8,
  kShadowRay = 16,
  kVolumeRay = 32,
  kAllRays = 63,
  kRaycastRay = 64,  // The Raycast node's. Only the BVH has it, never a path or an emitter.

  // Of the samples, for adaptive sampling. It also stands among the emitter's flags of a shadow
  // ray.
  kInOtherHalf = 1 << 6,
  kSpectral = 1 << 7,  // It carries one band of wavelengths. Only the full variant sets it.

  kReflected = 1 << 8,
  kSingular = 1 << 9,
  kUnsampled = 1 << 10,      // No light sample could have found what this ray finds.
  kBothSides = 1 << 11,      // Its origin also took light samples from behind.
  kSeesFilm = 1 << 12,       // With a transparent film, a miss is transparent.
  kPassedThrough = 1 << 13,  // The last event was a transparent surface.
  kLastBounce = 1 << 14,     // Only emission and transparency remain.
  kLastSurface = 1 << 15,    // Only emission remains.
  kLightSample = 1 << 16,    // An emitter is evaluated for a light sample.
  kNeedsGuides = 1 << 17,    // The denoiser's albedo and normal are not written yet.

  // The rest, but for kDescribed, are for the full variant.
  kViaSurface = 1 << 18,   // It first scattered on a surface, as its PassWeights say.
  kViaVolume = 1 << 19,    // It first scattered in a volume.
  kDescribed = 1 << 20,    // The data passes have their surface.
  kOnCatcher = 1 << 21,    // It has met a shadow catcher.
  kCatcherPass = 1 << 22,  // It repeats a path, to light the shadow catchers as if they were alone.
  kBackdrop = 1 << 23,     // Its light is for the Environment pass alone.
  kAfterDiffuse = 1 << 24,  // It has had a diffuse bounce.
  kFromBelow = 1 << 25,     // It is under a surface, or just coming out.
  kCutShort = 1 << 26,      // Its ray stops behind a lamp, and the next wave takes the rest.
  kOcclusionRay = 1 << 27,

  // What a bounce replaces.
  kEventFlags = kAllRays | kReflected | kSingular | kUnsampled | kBothSides | kPassedThrough |
                kLastBounce | kLastSurface | kFromBelow,
};

// Only among the emitter's flags of a shadow ray: its light goes to route_light, not to the film.
constexpr uint32_t kRoutedLater = 1 << 7;

// The flags' top bits say which quarter a path went through, among the 4x4 around its pixel's
// centre: two bits for the column, and above them two for the row.
constexpr uint32_t kQuarterShift = 28;

KERNEL_FN uint32_t ray_visibility(uint32_t flags) {
  return (flags & kTransmissionRay) != 0 ? kTransmissionRay : flags & kAllRays;
}

struct Bounces {
  uint32_t overall;  // Scattering events in 11 bits, transparent surfaces in 13, ray portals in 8.
  uint32_t by_kind;  // 10 bits each: diffuse, glossy, transmission.

  static constexpr uint32_t kOneTransparent = 1 << 11;
  static constexpr uint32_t kOnePortal = 1 << 24;
  static constexpr uint32_t kOneDiffuse = 1;
  static constexpr uint32_t kOneGlossy = 1 << 10;
  static constexpr uint32_t kOneTransmission = 1 << 20;

  KERNEL_FN uint32_t total() const { return overall & 2047; }
  KERNEL_FN uint32_t transparent() const { return overall >> 11 & 8191; }
  KERNEL_FN uint32_t portals() const { return overall >> 24; }
  KERNEL_FN uint32_t diffuse() const { return by_kind & 1023; }
  KERNEL_FN uint32_t glossy() const { return by_kind >> 10 & 1023; }
  KERNEL_FN uint32_t transmission() const { return by_kind >> 20; }
};

struct alignas(16) RayStart {
  float3 origin;
  float t_min;
};

struct alignas(16) RayEnd {
  float3 direction;
  float t_max;
};

struct alignas(16) RaySource {
  uint32_t primitive;  // The one it leaves, and never hits.
  uint32_t instance;
  uint32_t flags;
  uint32_t pixel;  // In the frame: x, and y in the high half.
};

struct alignas(16) PathWeight {
  float3 throughput;
  float pdf;  // Of the last direction.
};

struct alignas(16) PathHistory {
  uint32_t sample;
  Bounces bounces;
  float min_pdf;  // Filter Glossy blurs by it.
};

struct alignas(16) PathFootprint {
  uint32_t normal;  // Packed; the one that lights were chosen with at the origin.
  float width;      // Of a pixel, at the origin.
  float spread;     // Its growth with distance.
  float time;
};

constexpr uint32_t kNoNormal = kNone;  // In a volume.

// How a path's light divides among the passes.
struct alignas(16) PassWeights {
  uint32_t shares[3];  // For each channel, 16 bits each: diffuse, and diffuse with glossy.
  uint32_t guide;      // 10 bits each: the weight of what it meets next in the denoiser's guides.

  // Of the kinds diffuse, glossy and transmission.
  KERNEL_FN float3 share_up_to(uint32_t kind) const {
    if (kind == 2) return splat(1);
    const auto share = [&](uint32_t both) { return float(both >> 16 * kind & 0xFFFF) / 0xFFFF; };
    return {share(shares[0]), share(shares[1]), share(shares[2])};
  }
  KERNEL_FN void set_shares(float3 diffuse, float3 glossy, float3 total) {
    const float3 first = saturate(safe_divide(diffuse, total));
    const float3 second = saturate(safe_divide(diffuse + glossy, total));
    KERNEL_UNROLL
    for (int i = 0; i < 3; ++i)
      shares[i] = steps(component(first, i), 0xFFFF) | steps(component(second, i), 0xFFFF) << 16;
  }

  KERNEL_FN float3 guide_weight() const {
    return float3{float(guide & 1023), float(guide >> 10 & 1023), float(guide >> 20 & 1023)} / 1023;
  }
  KERNEL_FN void set_guide_weight(float3 weight) {
    const float3 kept = saturate(weight);
    guide = steps(kept.x, 1023) | steps(kept.y, 1023) << 10 | steps(kept.z, 1023) << 20;
  }

  // An occlusion ray has a colour in place of shares.
  KERNEL_FN float3 color() const { return bit_cast<float3>(shares); }
  KERNEL_FN void set_color(float3 color) {
    KERNEL_UNROLL
    for (int i = 0; i < 3; ++i) shares[i] = as_uint(component(color, i));
  }

 private:
  static KERNEL_FN uint32_t steps(float share, float most) { return uint32_t(rintf(share * most)); }
};

constexpr uint32_t kMaxCrossings = 1024;  // Of surfaces that only bound a volume.

// A path's part in shadow caustics. It is 0 in scenes without them.
enum CausticState : uint32_t {
  kAfterReceiver = 1,
  kOnCaster = 2,
  kIgnoresCausticLights = 4,  // It went from a receiver to a caster, as their light does.
  kLinked = 8,                // Its light sample has gone through casters.
  kUnblurred = 16,            // Filter Glossy would not match the caustics.
};

struct alignas(16) PathExtras {
  float survival;  // The probability that the roulette let it go on.
  uint16_t receiver_set;
  uint16_t crossings;
  uint32_t volume_bounces;
  uint32_t caustics = 0;
};

// For each ray of a queue, the number of the volumes that it is in, and then those.
struct VolumeStacks {
  static constexpr uint32_t kMostVolumes = 31;  // As in Cycles, beside the world's.
  struct alignas(16) Block {
    uint32_t words[4];
  };

  Block* blocks;  // Null in a scene without volumes.
  uint32_t blocks_per_ray;
};

enum class BssrdfMethod : uint32_t { Burley, Fitted, Skin, VanDeHulst };

// A path's way under a surface.
struct alignas(16) SubsurfaceEvent {
  float3 albedo;
  uint32_t path;
  float3 radius;
  float anisotropy;
  float3 normal;
  BssrdfMethod method;
  uint32_t from_behind;
};

struct alignas(16) ShadowLight {
  float3 radiance;  // What reaches the film if nothing is in the way.
  uint32_t emitter;
};

struct alignas(16) ShadowTarget {
  uint32_t primitive;  // The emitter's own, which casts no shadow on itself.
  Bounces bounces;
  float time;
};

// What scale_clamps needs to know of a light sample, beside its shadow ray.
struct alignas(16) ClampJob {
  uint32_t shadow_ray : 26;
  uint32_t receiver_set : 5;
  uint32_t both_sides : 1;
  uint32_t normal;  // Packed, or kNoNormal.
  float pdf;
  uint32_t chosen_and_scatter_pdf;  // Each as a high_half(), the second shifted down.
};

// An emitter that a ray or a light sample reached, waiting for its emission program.
struct alignas(16) EmitterJob {
  float3 origin;
  float limit_scale;
  RayEnd end;  // It ends on the emitter. A ray into the world may have its spread for a length.
  float3 weight;
  uint32_t emitter;  // kNone for the world.
  uint32_t flags;
  uint32_t pixel;
  Bounces bounces;
};

}  // namespace kiln::kernel
