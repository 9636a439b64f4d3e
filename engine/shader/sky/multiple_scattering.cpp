// Fernando García Liñán's sky with four wavelengths and a fit for multiple scattering, with the
// constants and table sizes that Blender uses.

#include <vector>

#include "engine/base/tasks.h"
#include "engine/shader/sky/atmosphere.h"

namespace kiln::shader::sky {
namespace {

using Spectrum = kernel::float4;  // At 630, 560, 490 and 430 nm.

constexpr double kGround = 6371;
constexpr double kTop = 6471;
constexpr int kSteps = 64;
constexpr int kSlopes = 256;  // The size of the table of transmittances.
constexpr int kHeights = 64;

template <typename Function>
Spectrum each(Spectrum a, Spectrum b, const Function& f) {
  return {f(a.x, b.x), f(a.y, b.y), f(a.z, b.z), f(a.w, b.w)};
}
Spectrum product(Spectrum a, Spectrum b) { return each(a, b, std::multiplies<>()); }
Spectrum attenuation(Spectrum depth) {
  return each(depth, depth, [](float value, float) { return std::exp(-value); });
}

float3 lit_by_sun(Spectrum share) {
  return float3{53.38692f, 22.98134f, 0} * (1.679f * share.x) +
         float3{43.90484f, 71.34780f, 0.10251f} * (1.828f * share.y) +
         float3{1.61373f, 18.42296f, 31.74292f} * (1.986f * share.z) +
         float3{20.76267f, 2.36142f, 110.48010f} * (1.307f * share.w);
}

// Coefficients per kilometre.
struct Medium {
  Spectrum molecules, aerosol, extinction;
};

class MultipleScattering final : public Atmosphere {
 public:
  explicit MultipleScattering(const Air& air)
      : air_(air),
        viewer_(kGround + std::clamp(air.altitude, 0.001f, 99.999f)),
        transmittances_(size_t{kSlopes} * kHeights) {
    parallel_for_each(transmittances_.size(), kSlopes, [&](size_t i) {
      const size_t height = i / kSlopes;
      transmittances_[i] =
          transmittance({std::lerp(kGround, kTop, static_cast<double>(height) / (kHeights - 1)),
                         std::lerp(-1.0, 1.0, static_cast<double>(i % kSlopes) / (kSlopes - 1))});
    });
  }

  float3 sun_irradiance(double elevation) const override {
    return lit_by_sun(transmittance({viewer_, std::sin(elevation)}));
  }

  // Henyey and Greenstein, 1941.
  float aerosol_phase(float cosine) const override {
    constexpr float kG = 0.8f;
    const float spread = 1 + kG * kG - 2 * kG * cosine;
    return (1 - kG * kG) / (4 * kernel::kPi * spread * std::sqrt(spread));
  }

  Ring ring(double elevation, double sun_elevation) const override {
    const Path view = {viewer_, std::sin(elevation)};
    return [this, view, steps = march(view),
            sun_height = std::sin(sun_elevation)](double sun_cosine) {
      Spectrum molecules = {}, aerosol = {}, diffuse = {};
      for (const Step& step : steps) {
        const Path to_sun = view.to_sun(step.distance, step.radius, sun_height, sun_cosine);
        const auto slope = static_cast<float>(to_sun.cos_zenith);
        const Spectrum direct = look_up(to_sun);
        const Spectrum from_air =
            Spectrum{0.217f, 0.347f, 0.594f, 1} * (0.02f / (1 + 5 * std::exp(-17.92f * slope)));
        const Spectrum from_ground = product(step.ground_seen, look_up({kGround, slope})) * slope;
        molecules = molecules + product(step.molecules, direct);
        aerosol = aerosol + product(step.aerosol, direct);
        diffuse = diffuse + product(step.molecules + step.aerosol, from_air + from_ground);
      }
      return Inscatter{lit_by_sun(molecules), lit_by_sun(aerosol), lit_by_sun(diffuse)};
    };
  }

 private:
  struct Step {
    double distance, radius;
    Spectrum molecules, aerosol;  // The share of light here that they send to the viewer.
    Spectrum ground_seen;         // Mean radiance here for each unit of irradiance on the ground.
  };

  Medium medium(double radius) const {
    const auto height = static_cast<float>(std::max(radius - kGround, 1e-4));
    const float molecules = air_.molecules * std::exp(-0.07771971f * std::pow(height, 1.16364243f));
    const float aerosol = air_.aerosol * std::exp(-height / 0.73f);
    const float ozone =
        air_.ozone * std::exp(-kernel::square(std::log(height) - 3.22261f) / 0.18f) / height;
    Medium result = {Spectrum{0.006605f, 0.01067f, 0.01842f, 0.03156f} * molecules,
                     Spectrum{0.021764f, 0.024230f, 0.028651f, 0.032880f} * aerosol,
                     {}};
    result.extinction = result.molecules + result.aerosol +
                        Spectrum{0.000393f, 0.000632f, 0.001090f, 0.001858f} * aerosol +
                        Spectrum{0.043964f, 0.049561f, 0.017082f, 0.001397f} * ozone;
    return result;
  }

  // Up to space. The Earth counts as air of the density at sea level.
  Spectrum transmittance(const Path& path) const {
    const double length = path.exit(kTop) / kSteps;
    Spectrum depth = {};
    for (int i = 0; i < kSteps; ++i)
      depth = depth + medium(path.radius_at((i + 0.5) * length)).extinction;
    return attenuation(depth * static_cast<float>(length));
  }

  Spectrum look_up(const Path& path) const {
    const double x = std::clamp((path.cos_zenith + 1) / 2, 0.0, 1.0) * (kSlopes - 1);
    const double y =
        std::clamp((path.radius - kGround) / (kTop - kGround), 0.0, 1.0) * (kHeights - 1);
    const int left = std::min(static_cast<int>(x), kSlopes - 2);
    const int low = std::min(static_cast<int>(y), kHeights - 2);
    const Spectrum* corner = &transmittances_[low * kSlopes + left];
    const auto across = static_cast<float>(x - left);
    return mix(mix(corner[0], corner[1], across), mix(corner[kSlopes], corner[kSlopes + 1], across),
               static_cast<float>(y - low));
  }

  // Each step is integrated in closed form (Hillaire 2015).
  std::vector<Step> march(const Path& view) const {
    constexpr float kGroundReflectance = 0.3f / kernel::kPi;
    const double length = (view.hits(kGround) ? view.entry(kGround) : view.exit(kTop)) / kSteps;
    std::vector<Step> steps(kSteps);
    Spectrum seen = {1, 1, 1, 1};
    for (int i = 0; i < kSteps; ++i) {
      const double radius = view.radius_at((i + 0.5) * length);
      const Medium here = medium(radius);
      const Spectrum weight = each(seen, here.extinction, [&](float share, float extinction) {
        return static_cast<float>(-share * std::expm1(-extinction * length) /
                                  std::max(extinction, 1e-7f));
      });
      seen = product(seen, attenuation(here.extinction * static_cast<float>(length)));
      const float ground_share =
          (1 - kernel::sine_from_cosine(static_cast<float>(kGround / radius))) / 2;
      const Spectrum from_ground = each(look_up({kGround, 1}), look_up({radius, 1}),
                                        [](float a, float b) { return kernel::safe_divide(a, b); });
      steps[i] = {.distance = (i + 0.5) * length,
                  .radius = radius,
                  .molecules = product(weight, here.molecules),
                  .aerosol = product(weight, here.aerosol),
                  .ground_seen = from_ground * (ground_share * kGroundReflectance)};
    }
    return steps;
  }

  Air air_;
  double viewer_;
  std::vector<Spectrum> transmittances_;
};

}  // namespace

std::unique_ptr<Atmosphere> multiple_scattering(const Air& air) {
  return std::make_unique<MultipleScattering>(air);
}

}  // namespace kiln::shader::sky
