#include "engine/shader/sky/sky.h"

#include <mutex>
#include <numbers>
#include <utility>

#include "engine/base/tasks.h"

namespace kiln::shader::sky {
namespace {

using std::numbers::pi;

constexpr int kSize = kernel::kSkyTableSize;
constexpr int kHalf = kSize / 2;

// All that the table depends on.
struct SkyParameters {
  BlenderVersion blender_version;
  bool multiple_scattering;
  Air air;
  double sun_elevation;
  bool operator==(const SkyParameters&) const = default;
};

struct Baked {
  SkyParameters parameters;
  std::unique_ptr<Atmosphere> atmosphere;
  std::vector<float> table;
};

double elevation_of_row(double row) {
  return pi / 2 * (row / kHalf - 1) * std::abs(row / kHalf - 1);
}

void store(std::vector<float>& table, int row, int column, float3 xyz) {
  float* entry = &table[size_t{4} * (row * kSize + column)];
  entry[0] = xyz.x;
  entry[1] = xyz.y;
  entry[2] = xyz.z;
}

// Blender samples single scattering at the corners of texels, or a little higher.
void bake_row(Baked& baked, int row) {
  const SkyParameters& parameters = baked.parameters;
  const double inset = parameters.multiple_scattering ? 0.5 : 0;
  const double stretch =
      parameters.blender_version.has(Behaviour::SkySampledHigher) ? 1 + 0.5 / kHalf : 1;
  const double elevation = elevation_of_row(row + inset) * stretch;
  const auto sun_cosine = [&](int column) {
    return std::sin(elevation) * std::sin(parameters.sun_elevation) -
           std::cos(elevation) * std::cos(parameters.sun_elevation) *
               std::cos(pi * (column + inset) / kSize);
  };

  // Only the Earth's shadow, under a low sun, needs a ray for every column.
  const int stride = parameters.sun_elevation > 0.15 ? 5 : 1;
  static_assert((kSize - 1) % 5 == 0);
  const Atmosphere::Ring ring = baked.atmosphere->ring(elevation, parameters.sun_elevation);
  Inscatter last = {};
  Inscatter next = {};
  for (int column = 0; column < kSize; ++column) {
    const int ahead = (stride - column % stride) % stride;
    if (column == 0 || ahead == stride - 1)
      last = std::exchange(next, ring(sun_cosine(column + ahead)));
    const float back = static_cast<float>(ahead) / static_cast<float>(stride);
    const auto cosine = static_cast<float>(sun_cosine(column));
    const float rayleigh_phase = 3 / (16 * kernel::kPi) * (1 + cosine * cosine);
    store(baked.table, row, column,
          mix(next.molecules, last.molecules, back) * rayleigh_phase +
              mix(next.aerosol, last.aerosol, back) * baked.atmosphere->aerosol_phase(cosine) +
              mix(next.diffuse, last.diffuse, back));
  }
}

// Single scattering has no ground: the horizon fades to black.
void fade_below_horizon(Baked& baked) {
  constexpr size_t kRowFloats = size_t{4} * kSize;
  for (int row = 0; row < kHalf; ++row) {
    const double elevation = elevation_of_row(
        row + (baked.parameters.blender_version.has(Behaviour::SkySampledHigher) ? 0.5 : 0));
    const auto fade = static_cast<float>(std::pow(std::max(1 + 2.5 * std::sin(elevation), 0.0), 3));
    for (size_t i = 0; i < kRowFloats; ++i) {
      baked.table[row * kRowFloats + i] = fade * baked.table[kHalf * kRowFloats + i];
    }
  }
}

std::shared_ptr<const Baked> baked_for(const SkyParameters& parameters) {
  static std::mutex mutex;
  static auto& latest = *new std::shared_ptr<const Baked>;  // Threads may outlive static objects.
  if (const std::lock_guard lock(mutex); latest && latest->parameters == parameters) return latest;

  const auto baked = std::make_shared<Baked>(Baked{parameters,
                                                   parameters.multiple_scattering
                                                       ? multiple_scattering(parameters.air)
                                                       : single_scattering(parameters.air),
                                                   std::vector<float>(size_t{4} * kSize * kSize)});
  const int first_row = parameters.multiple_scattering ? 0 : kHalf;
  parallel_for_each(kSize - first_row, 1,
                    [&](size_t i) { bake_row(*baked, first_row + static_cast<int>(i)); });
  if (first_row > 0) fade_below_horizon(*baked);
  const std::lock_guard lock(mutex);
  return latest = baked;
}

void add_disc(const Settings& settings, const Baked& baked, kernel::SunDisc& sun) {
  const auto elevation = static_cast<float>(baked.parameters.sun_elevation);
  const bool adds_to_sky = settings.blender_version.has(Behaviour::SunAddsToSky);
  const float radius = std::max(settings.sun_size, 0.0005f) / 2;
  const float lowest = settings.multiple_scattering ? -kernel::kLargest : 0;
  if (elevation + radius <= lowest) return;

  // In single precision, as Cycles has it: for the usual sun, rounding is 0.1% of the result.
  const float solid_angle = kernel::kTwoPi * (1 - std::cos(radius));
  const float scale = kernel::safe_divide(settings.sun_intensity, solid_angle);
  const float bottom = std::max(elevation - radius, lowest);
  sun.radius = radius;
  sun.top = elevation + radius;
  sun.bottom = adds_to_sky ? elevation - radius : bottom;
  sun.top_xyz = baked.atmosphere->sun_irradiance(sun.top) * scale;
  sun.bottom_xyz = baked.atmosphere->sun_irradiance(bottom) * scale;
  constexpr float kEarthRadius = 6371;
  sun.horizon =
      adds_to_sky ? -kernel::safe_acos(kEarthRadius / (kEarthRadius + settings.air.altitude)) : 0;
  sun.sky_behind = adds_to_sky ? 1 : 0;
}

}  // namespace

Sky bake(const Settings& settings) {
  // A sun past the zenith comes down on the other side.
  const double level = std::cos(double{settings.sun_elevation});
  const double height = std::sin(double{settings.sun_elevation});
  const double azimuth = (level < 0 ? -pi : pi) / 2 - settings.sun_rotation;
  const auto baked = baked_for({settings.blender_version, settings.multiple_scattering,
                                settings.air, std::atan2(height, std::abs(level))});

  Sky sky = {baked->table, {}};
  sky.sun.direction = {static_cast<float>(std::abs(level) * std::cos(azimuth)),
                       static_cast<float>(std::abs(level) * std::sin(azimuth)),
                       static_cast<float>(height)};
  sky.sun.azimuth = static_cast<float>(std::remainder(azimuth, 2 * pi));
  if (settings.sun_disc) add_disc(settings, *baked, sky.sun);
  return sky;
}

}  // namespace kiln::shader::sky
