#pragma once

// The record of one BSDF lobe, and what evaluating or sampling it returns.

#include "kernel/base/packing.h"
#include "kernel/base/transform.h"
#include "kernel/data/tables.h"

namespace kiln::kernel {

// Each class of kinds is a range, so that a test is one comparison. Only this file relies on that.
enum class LobeKind : uint8_t {
  Diffuse,
  OrenNayar,
  Translucent,
  Sheen,
  Velvet,
  Subsurface,
  Microfacet,
  // Only shade_surface_full has the rest.
  Ashikhmin,
  DiffuseToon,
  GlossyToon,
  Portal,
  SimpleHair,
  ChiangHair,
  HuangHair,
};

enum LobeFlag : uint32_t {
  kReflects = 1,
  kRefracts = 2,
  kBeckmann = 4,           // Otherwise GGX.
  kDielectricFresnel = 8,  // With neither Fresnel flag, all light is reflected or all refracted.
  kMetalFresnel = 16,
  kTinted = 32,  // Lobe::tint is set.
  // Only shade_surface_full has the rest.
  kFilmed = 64,             // Lobe::color and Lobe::tint end in a thin film's thickness and index.
  kConductorFresnel = 128,  // They begin with a complex index.
  kOldFresnel = 256,        // See Behaviour::ApproximateFresnel.
  kFlipped = 512,           // What it reflects leaves on the other side.
};

// One term of a BSDF. Simple kinds write and read only their first 32 bytes.
struct alignas(16) Lobe {
  struct alignas(16) Share {
    float3 weight;
    float sample_weight;  // About its albedo: how often it is sampled.
  } share;
  struct alignas(16) Orientation {
    float3 normal;
    uint32_t type;  // The kind, and the flags in the second byte.
  } orientation;
  struct alignas(16) Shape {
    float x, y;  // Microfacet: alpha. Oren-Nayar and velvet: sigma. Sheen: its transform.
    float ior;   // Beyond the surface over before it.
    uint32_t tangent;
  } shape;
  float4 color;  // Microfacet: F0. Oren-Nayar: the multiple scattering term.
  float4 tint;   // Glass: of the refraction. Metal: the F82 coefficient.

  KERNEL_FN LobeKind kind() const { return LobeKind(orientation.type & 255); }
  KERNEL_FN bool has(uint32_t flags) const { return (orientation.type >> 8 & flags) != 0; }
  KERNEL_FN void set(uint32_t flags) { orientation.type |= flags << 8; }
  KERNEL_FN bool is_hair() const { return kind() >= LobeKind::SimpleHair; }
  KERNEL_FN bool is_principled_hair() const { return kind() > LobeKind::SimpleHair; }
  KERNEL_FN bool is_rare() const { return kind() > LobeKind::Microfacet; }
};

// Cycles counts velvet as glossy, though its rays are diffuse.
KERNEL_FN bool is_diffuse(const Lobe& lobe) {
  const LobeKind kind = lobe.kind();
  return kind == LobeKind::DiffuseToon || (kind < LobeKind::Microfacet && kind != LobeKind::Velvet);
}

// About the angle over which it scatters light, from 0 for a mirror to 1.
KERNEL_FN float spread_of(const Lobe& lobe) {
  return lobe.kind() == LobeKind::Microfacet ? sqrtf(lobe.shape.x * lobe.shape.y) : 1.0f;
}

// What rare lobes need besides themselves.
struct LobeContext {
  const EnergyTables* tables;
  uint32_t noise;
};

// In Lobe::Orientation::type: its weight makes up for the light that masking takes.
constexpr uint32_t kCompensated = 1U << 31;
// There too: its albedo counts as that of a smooth surface.
constexpr uint32_t kSmoothAlbedo = 1U << 30;

KERNEL_FN uint32_t lobe_type(LobeKind kind, uint32_t flags) { return uint32_t(kind) | flags << 8; }

// The BSDF times the cosine, without the lobe's weight, and the density of sampling the direction.
struct LobeValue {
  float3 value;
  float pdf;
};

struct LobeSample {
  float3 direction;
  uint32_t flags;      // PathFlags that describe the bounce; 0 when there is none.
  LobeValue singular;  // For kSingular: the share of the light, and its probability.
                       // For has_own_value(): what evaluate_lobe() would otherwise give.
};

}  // namespace kiln::kernel
