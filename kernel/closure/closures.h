#pragma once

// All that a shader program produces at one point: lobes, emission, transparency and a medium.

#include "kernel/closure/microfacet.h"

namespace kiln::kernel {

constexpr uint32_t kMaxLobes = 8;
constexpr float kLobeCutoff = 1e-5f;  // Weaker lobes are dropped.

struct FilmView;
struct Medium;
struct Counters;

// What rare operations know of the path.
struct PathContext {
  uint32_t pixel, sample;
  float min_pdf;
  const EnergyTables* tables;
  Counters* counters;
};

// What a program leaves behind.
struct Closures {
  Lobe* lobes = nullptr;
  uint32_t room = 0;  // kMaxLobes, or 0 when scattering is of no interest.
  uint32_t count = 0;
  uint32_t noise = 0;
  float min_alpha = 0;  // Filter Glossy's blur.
  float3 normal = {};   // The shading normal, after the material's displacement.
  float3 emission = {};
  float3 transparency = {};
  float holdout = 0;
  PathContext path = {};
  bool disperses = false;          // A lobe is for the path's band of wavelengths alone.
  Medium* medium = nullptr;        // In a volume.
  const FilmView* film = nullptr;  // Where AOVs are wanted.
  uint32_t film_place = 0;         // With kNone, they are computed but not written.

  KERNEL_FN void add(const Lobe& lobe) {
    if (room == 0 || !(lobe.share.sample_weight > 0)) return;
    Lobe::Share share = lobe.share;
    uint32_t place = count;
    if (count < kMaxLobes) {
      ++count;
    } else if (!win_place(share, place)) {
      return;
    }
    Lobe& stored = lobes[place];
    stored.share = share;
    stored.orientation = lobe.orientation;
    if (lobe.kind() == LobeKind::Diffuse || lobe.kind() == LobeKind::Translucent) return;
    const float blur = lobe.kind() == LobeKind::Microfacet ? min_alpha : -kLargest;
    stored.shape = {max(lobe.shape.x, blur), max(lobe.shape.y, blur), lobe.shape.ior,
                    lobe.shape.tangent};
    stored.color = lobe.color;
    if (lobe.has(kTinted)) stored.tint = lobe.tint;
  }

 private:
  // With no room left, the newcomer or the weakest lobe, picked at random, stands for both.
  KERNEL_FN bool win_place(Lobe::Share& share, uint32_t& place) {
    place = 0;
    KERNEL_NO_UNROLL
    for (uint32_t i = 1; i < kMaxLobes; ++i) {
      if (lobes[i].share.sample_weight < lobes[place].share.sample_weight) place = i;
    }
    Lobe::Share& weakest = lobes[place].share;
    const float both = weakest.sample_weight + share.sample_weight;
    noise = mix_bits(noise + 1);
    const bool wins = unit_float(noise) * both < share.sample_weight;
    share = {share.weight * (both / share.sample_weight), both};
    weakest = {weakest.weight * (both / weakest.sample_weight), both};
    return wins;
  }
};

}  // namespace kiln::kernel
