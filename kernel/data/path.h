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
  kAllRays = 63,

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
  kSpectral = 1 << 29,       // It carries one band of wavelengths.
};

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
  uint32_t triangle;  // The one it leaves, and never hits.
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

struct alignas(16) Hit {
  float t, u, v;
  uint32_t triangle;
};

struct alignas(16) ShadowLight {
  float3 radiance;  // What reaches the film if nothing is in the way.
  uint32_t emitter;
};

struct alignas(16) ShadowTarget {
  uint32_t triangle;  // The emitter's own, which casts no shadow on itself.
  Bounces bounces;
  float time;
};

// An emitter that a ray or a light sample reached, waiting for its emission program.
struct alignas(16) EmitterJob {
  float3 origin;
  float limit_scale;
  RayEnd end;  // It ends on the emitter.
  float3 weight;
  uint32_t emitter;  // kNone for the world.
  uint32_t flags;
  uint32_t pixel;
  Bounces bounces;
};

}  // namespace kiln::kernel
