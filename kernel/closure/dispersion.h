#pragma once

// A path carries all colours until it meets dispersive glass, and from there one band of
// wavelengths.

#include "kernel/closure/closures.h"
#include "kernel/data/scene_view.h"
#include "kernel/sampling/sobol.h"

namespace kiln::kernel {

KERNEL_FN SpectralTables::Band path_band(const SceneView& scene, const PathContext& path) {
  const Sampler sampler(scene.sobol, scene.integrator.noise.inverted(), path.pixel, path.sample);
  const float random = sampler.draw(SampleUse::Camera, 0).x;
  return load(&scene.energy->spectra.bands[uint32_t(random * SpectralTables::kBands)]);
}

KERNEL_FN void narrow_to_band(const SceneView& scene, const Closures& closures, uint32_t& flags,
                              float3& throughput) {
  if (!closures.disperses || (flags & kSpectral) != 0) return;
  throughput *= path_band(scene, closures.path).color;
  flags |= kSpectral;
}

}  // namespace kiln::kernel
