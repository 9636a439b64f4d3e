#pragma once

// The two physical models of Blender's Sky texture. Lengths are kilometres, and colours XYZ.

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>

#include "kernel/base/vector.h"

namespace kiln::shader::sky {

using kernel::float3;

struct Air {
  float altitude;                   // Of the viewer.
  float molecules, aerosol, ozone;  // Densities, 1 on an ordinary day.
  bool operator==(const Air&) const = default;
};

// Light that reaches the viewer along a ray. The first two parts lack their phase functions, so
// all three change slowly from one ray to the next.
struct Inscatter {
  float3 molecules, aerosol, diffuse;
};

class Atmosphere {
 public:
  virtual ~Atmosphere() = default;

  // What arrives straight from a sun at this elevation.
  virtual float3 sun_irradiance(double elevation) const = 0;
  virtual float aerosol_phase(float cosine) const = 0;

  // For the rays at one elevation: their light, by the cosine of their angle to the sun.
  using Ring = std::function<Inscatter(double sun_cosine)>;
  virtual Ring ring(double elevation, double sun_elevation) const = 0;
};

std::unique_ptr<Atmosphere> single_scattering(const Air& air);
std::unique_ptr<Atmosphere> multiple_scattering(const Air& air);

// A straight line, by the distance of its start from the Earth's centre and its slope there.
struct Path {
  double radius;
  double cos_zenith;

  double radius_at(double distance) const {
    return std::sqrt(radius * radius + distance * (distance + 2 * radius * cos_zenith));
  }
  bool hits(double sphere) const { return cos_zenith < 0 && half_chord_squared(sphere) >= 0; }
  double entry(double sphere) const { return -radius * cos_zenith - half_chord(sphere); }
  double exit(double sphere) const { return -radius * cos_zenith + half_chord(sphere); }

  // The path to the sun from the point at `distance`, whose radius is `there`.
  Path to_sun(double distance, double there, double sun_height, double sun_cosine) const {
    return {there, (radius * sun_height + distance * sun_cosine) / there};
  }

  double half_chord_squared(double sphere) const {
    return sphere * sphere - radius * radius * (1 - cos_zenith * cos_zenith);
  }
  double half_chord(double sphere) const {
    return std::sqrt(std::max(half_chord_squared(sphere), 0.0));
  }
};

}  // namespace kiln::shader::sky
