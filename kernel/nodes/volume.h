#pragma once

// The volume shaders. Outside a volume's program there is no medium, and they compile to nothing.

#include "kernel/closure/closures.h"
#include "kernel/closure/phase.h"
#include "kernel/nodes/node.h"

namespace kiln::kernel {

NODE_MENU(PhaseModel, HENYEY_GREENSTEIN, FOURNIER_FORAND, DRAINE, RAYLEIGH, MIE);

struct PhaseIn {
  float anisotropy, ior, backscatter, alpha, diameter;
  PhaseModel model;
};

struct PhaseMix {
  Phase first, second;
  float second_share;
};

// Water droplets: Jendersie and d'Eon, "An Approximate Mie Scattering Function for Fog and Cloud
// Rendering", 2023. Their fit has four ranges of the diameter, in micrometres.
KERNEL_FN PhaseMix mie_phase(float d) {
  const auto both = [](float g, float draine_g, float alpha, float share) {
    return PhaseMix{{min(g, 0.999f), 0, 0}, {draine_g, alpha, 0}, share};
  };
  if (d <= 0.1f) {
    return both(13.8f * d * d, 1.1456f * d * sinf(9.29044f * d), 250,
                0.252977f - 312.983f * powf(max(d, 1e-6f), 4.3f));
  }
  const float l = logf(d);
  if (d < 1.5f) {
    const float wave = cosf((l - 0.238604f) * (l + 1.00667f) / (0.507522f - 0.15677f * l));
    return both(0.862f - 0.143f * l * l,
                0.379685f * cosf(1.19692f * wave + 1.37932f * l + 0.0625835f) + 0.344213f, 250,
                0.146209f * cosf(3.38707f * l + 2.11193f) + 0.316072f + 0.0778917f * l);
  }
  if (d < 5) {
    return both(0.0604931f * logf(l) + 0.940256f,
                0.500411f - 0.081287f / (tanf(l) - 2 * l + 1.27551f), 7.30354f * l + 6.31675f,
                0.026914f * (l - cosf(5.68947f * (logf(l) - 0.0292149f))) + 0.3764f);
  }
  return both(expf(-0.0990567f / (d - 1.67154f)), expf(-2.20679f / (d + 3.91029f) - 0.428934f),
              expf(3.62489f - 8.29288f / (d + 5.52825f)),
              expf(-0.599085f / (d - 0.641583f) - 0.665888f));
}

KERNEL_FN PhaseMix phase_of(const PhaseIn& in) {
  const float g = clamp(in.anisotropy, -0.999f, 0.999f);
  switch (in.model) {
    case PhaseModel::MIE: return mie_phase(max(in.diameter, 0.0f));
    case PhaseModel::RAYLEIGH: return {{0, 1, 0}, {}, 0};
    case PhaseModel::DRAINE: return {{g, max(in.alpha, -1.0f), 0}, {}, 0};
    case PhaseModel::FOURNIER_FORAND: {
      const FournierForand fit = FournierForand::of(in.ior, in.backscatter);
      return {{fit.scale, fit.slope, 1}, {}, 0};
    }
    default: return {{g, 0, 0}, {}, 0};
  }
}

struct CoefficientsIn {
  float3 weight, scattering, absorption, emission;
  float density;
  PhaseIn phase;
  Switch absorbs_rest;  // `absorption` is the colour that is not absorbed.
};

KERNEL_FN NoOutputs volume_coefficients(const CoefficientsIn& in, Closures& closures) {
  if (closures.medium == nullptr) return {};
  Medium& medium = *closures.medium;
  const float3 amount = in.weight * (max(in.density, 0.0f) * medium.scale);
  const float3 scattering = in.scattering * amount;
  const float3 absorption = in.absorbs_rest.on != 0 ? splat(1) - in.absorption : in.absorption;
  medium.extinction += scattering + absorption * amount;
  closures.emission += in.emission * in.weight;
  if (is_zero(scattering)) return {};
  const PhaseMix phases = phase_of(in.phase);
  medium.add_scattering(scattering * (1 - phases.second_share), phases.first);
  medium.add_scattering(scattering * phases.second_share, phases.second);
  return {};
}

struct PrincipledVolumeIn {
  float3 weight, color, absorption_color, emission_color, tint, blackbody_color;
  float density, anisotropy, emission, blackbody, temperature;
};

KERNEL_FN NoOutputs principled_volume(const PrincipledVolumeIn& in, Closures& closures) {
  if (closures.medium == nullptr) return {};
  const float3 amount = in.weight * (max(in.density, 0.0f) * closures.medium->scale);
  const float3 absorption =
      non_negative(splat(1) - in.color) * non_negative(splat(1) - safe_sqrt(in.absorption_color));
  closures.medium->extinction += (in.color + absorption) * amount;
  closures.medium->add_scattering(in.color * amount, {clamp(in.anisotropy, -0.999f, 0.999f), 0, 0});

  closures.emission += in.weight * in.emission_color * max(in.emission, 0.0f);
  if (!(in.blackbody > 0)) return {};
  // The Stefan-Boltzmann law, as radiance, in Cycles' units.
  constexpr float kGlow = 5.670373e-14f * kInversePi;
  const float power = mix(1.0f, square(square(max(in.temperature, 0.0f))), in.blackbody);
  closures.emission += in.weight * in.tint * in.blackbody_color * max(kGlow * power, 0.0f);
  return {};
}

}  // namespace kiln::kernel
