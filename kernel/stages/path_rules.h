#pragma once

// Cycles' rules for counting, ending and weighing paths.

#include "kernel/data/path.h"
#include "kernel/data/settings.h"

namespace kiln::kernel {

KERNEL_FN uint32_t vertex_number(Bounces bounces) {
  return bounces.total() + bounces.transparent();
}

// Where a path leaves a subsurface, it has not bounced since it entered.
KERNEL_FN uint32_t vertex_number(Bounces bounces, uint32_t flags) {
  return vertex_number(bounces) + ((flags & kFromBelow) != 0 ? 1 << 12 : 0);
}

// The probability that Russian roulette lets a path scatter at its next surface.
KERNEL_FN float survival(const Integrator& integrator, uint32_t flags, Bounces bounces,
                         float3 throughput) {
  const bool exempt = (flags & kPassedThrough) != 0
                          ? bounces.transparent() <= integrator.min_transparent_bounces + 1
                          : bounces.total() <= integrator.min_bounces + 1;
  return exempt ? 1.0f : min(sqrtf(largest(abs(throughput))), 1.0f);
}

KERNEL_FN void pass_through(const Integrator& integrator, uint32_t& flags, Bounces& bounces) {
  bounces.overall += Bounces::kOneTransparent;
  flags |= kPassedThrough;
  if (bounces.transparent() >= integrator.transparent_path_limit) flags |= kLastSurface;
}

// `event` holds the new ray's kind, kReflected and kSingular.
KERNEL_FN void count_bounce(const Integrator& integrator, uint32_t event, uint32_t& flags,
                            Bounces& bounces) {
  flags = (flags & ~kEventFlags) | event | ((event & kSingular) != 0 ? kUnsampled : 0U);
  bounces.overall += 1;
  if ((event & kTransmissionRay) != 0) {
    bounces.by_kind += Bounces::kOneTransmission;
  } else {
    bounces.by_kind += (event & kDiffuseRay) != 0 ? Bounces::kOneDiffuse : Bounces::kOneGlossy;
  }
  if (bounces.total() > integrator.max_bounces || bounces.diffuse() > integrator.diffuse_bounces ||
      bounces.glossy() > integrator.glossy_bounces ||
      bounces.transmission() > integrator.transmission_bounces) {
    flags |= kLastBounce;
  }
}

KERNEL_FN void count_volume_bounce(const Integrator& integrator, uint32_t& flags, Bounces& bounces,
                                   PathExtras& extras) {
  flags = (flags & ~(kEventFlags | kSeesFilm | kNeedsGuides)) | kVolumeRay;
  bounces.overall += 1;
  if (++extras.volume_bounces > integrator.volume_bounces ||
      bounces.total() > integrator.max_bounces)
    flags |= kLastBounce;
}

// Whether Fast GI has taken over. Refractions and one reflection are free.
KERNEL_FN bool is_ambient_bounce(const Integrator& integrator, Bounces bounces) {
  const uint32_t free = bounces.transmission() + min(bounces.glossy(), 1U);
  return integrator.ao_bounces != 0 && bounces.total() >= integrator.ao_bounces + free;
}

// A rough bounce may widen a ray's footprint, which flattens the bumps that it meets.
KERNEL_FN float widened(const Integrator& integrator, float spread, float scattered_over) {
  if (!integrator.blender_version.has(Behaviour::BouncesWidenFootprint)) return spread;
  const float scale = integrator.blender_version.has(Behaviour::FilterGlossyScalesWidening)
                          ? min(safe_divide(1, integrator.inverse_filter_glossy), 1.0f)
                          : 1.0f;
  return max(spread, scattered_over * scale);
}

}  // namespace kiln::kernel
