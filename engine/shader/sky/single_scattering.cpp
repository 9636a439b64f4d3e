// Nishita et al., "Display of the Earth Taking into Account Atmospheric Scattering", 1993, with
// Blender's constants. Its coarse quadratures are part of how the sky looks, so they are kept.

#include <array>

#include "engine/shader/sky/atmosphere.h"
#include "kernel/nodes/spectrum.h"

namespace kiln::shader::sky {
namespace {

constexpr double kGround = 6360;
constexpr double kTop = 6420;
constexpr int kViewSteps = 32;
constexpr float kAerosolScattering = 0.02f;

// Absorption per megametre, from 380 to 780 nm.
constexpr std::array kOzone = {0.00325f, 0.00585f, 0.01977f, 0.07310f, 0.20085f, 0.40384f,
                               0.63551f, 0.96707f, 1.54797f, 2.09039f, 2.46128f, 2.73551f,
                               2.15126f, 1.59052f, 1.12356f, 0.73528f, 0.46450f, 0.33096f,
                               0.22513f, 0.14879f, 0.16829f};

// Triples of densities and of coefficients are for molecules, aerosol and ozone.
struct Band {
  float3 extinction;
  float3 sunlight;
};

struct QuadraturePoint {
  double place, weight;
};

// Gauss-Laguerre, with [0, 25] squeezed into the path to space.
constexpr QuadraturePoint kQuadrature[] = {
    {0.0068112, 0.0175089}, {0.0361481, 0.0413548}, {0.0900435, 0.0667884}, {0.1706680, 0.0950770},
    {0.2818362, 0.1283416}, {0.4303406, 0.1707430}, {0.6296271, 0.2327233}, {0.9145253, 0.3562490}};

class SingleScattering final : public Atmosphere {
 public:
  explicit SingleScattering(const Air& air)
      : air_(air), viewer_(kGround + std::clamp(air.altitude, 0.001f, 59.999f)) {
    for (int i = 0; i < std::ssize(bands_); ++i) {
      constexpr float kSunKelvin = 5778;
      constexpr float kSunScale = 8.08738f * 20;  // To W/m² in a band of 20 nm.
      const float micrometers = 0.38f + 0.02f * static_cast<float>(i);
      const float rayleigh = 1.131149e-3f / std::pow(micrometers, 4.0f);
      bands_[i] = {{rayleigh, 1.11f * kAerosolScattering, kOzone[i] / 1000},
                   kernel::observer(4 * i) * (kSunScale * kernel::planck(micrometers, kSunKelvin))};
    }
  }

  // Blender leaves ozone out of the disc.
  float3 sun_irradiance(double elevation) const override {
    const float3 depth = column({viewer_, std::sin(elevation)}) * float3{1, 1, 0};
    float3 total = {};
    for (const Band& band : bands_) total += band.sunlight * std::exp(-dot(depth, band.extinction));
    return total;
  }

  // Cornette and Shanks, 1992.
  float aerosol_phase(float cosine) const override {
    constexpr float kG = 0.76f;
    const float spread = 1 + kG * kG - 2 * kG * cosine;
    return 3 / (8 * kernel::kPi) * (1 - kG * kG) / (2 + kG * kG) * (1 + cosine * cosine) /
           (spread * std::sqrt(spread));
  }

  Ring ring(double elevation, double sun_elevation) const override {
    struct Step {
      double distance, radius;
      float3 matter, depth;
    };
    const Path view = {viewer_, std::sin(elevation)};
    const double length = view.exit(kTop) / kViewSteps;
    std::array<Step, kViewSteps> steps;
    float3 depth = {};
    for (int i = 0; i < kViewSteps; ++i) {
      const double radius = view.radius_at((i + 0.5) * length);
      const float3 matter = density(radius) * static_cast<float>(length);
      steps[i] = {.distance = (i + 0.5) * length,
                  .radius = radius,
                  .matter = matter,
                  .depth = depth += matter};
    }

    return [this, view, steps, sun_height = std::sin(sun_elevation)](double sun_cosine) {
      Inscatter light = {};
      for (const Step& step : steps) {
        const Path to_sun = view.to_sun(step.distance, step.radius, sun_height, sun_cosine);
        // In Blender the Earth casts no shadow while the viewer's sun is up.
        if (sun_height < 0 && to_sun.half_chord_squared(kGround) >= 0) continue;
        const float3 total_depth = step.depth + column(to_sun);
        for (const Band& band : bands_) {
          const float3 arriving = band.sunlight * std::exp(-dot(total_depth, band.extinction));
          light.molecules += arriving * (step.matter.x * band.extinction.x);
          light.aerosol += arriving * (step.matter.y * kAerosolScattering);
        }
      }
      return light;
    };
  }

 private:
  float3 density(double radius) const {
    const auto height = static_cast<float>(radius - kGround);
    return {air_.molecules * std::exp(-height / 8), air_.aerosol * std::exp(-height / 1.2f),
            air_.ozone * std::max(1 - std::abs(height - 25) / 15, 0.0f)};
  }

  // The matter along a path, up to space.
  float3 column(const Path& path) const {
    const double length = path.exit(kTop);
    float3 total = {};
    for (const auto& [place, weight] : kQuadrature) {
      total += density(path.radius_at(place * length)) * static_cast<float>(weight * length);
    }
    return total;
  }

  Air air_;
  double viewer_;
  std::array<Band, kOzone.size()> bands_{};
};

}  // namespace

std::unique_ptr<Atmosphere> single_scattering(const Air& air) {
  return std::make_unique<SingleScattering>(air);
}

}  // namespace kiln::shader::sky
