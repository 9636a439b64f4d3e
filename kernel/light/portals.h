#pragma once

// Samples the world through the portals that face a receiver, mixed with its own map.

#include "kernel/light/area_lamp.h"
#include "kernel/light/distant.h"

namespace kiln::kernel {

KERNEL_FN bool faces(const Emitter& portal, float3 from) {
  return dot(from - load(&portal.shape.position), load(&portal.shape.axis)) > 1e-4f;
}

KERNEL_FN uint32_t portals_facing(const LightsView& lights, float3 from) {
  uint32_t count = 0;
  KERNEL_NO_UNROLL
  for (uint32_t i = 0; i < lights.portal_count; ++i)
    count += faces(lights.portals[i], from) ? 1 : 0;
  return count;
}

KERNEL_FN float portal_share(const LightsView& lights, uint32_t facing) {
  return facing == 0 ? 0.0f : lights.world_map.width != 0 ? 0.5f : 1.0f;
}

// The sum of the densities with which the portals that face a place sample a direction.
KERNEL_FN float pdf_through_portals(const LightsView& lights, float3 from, float3 direction) {
  float through = 0;
  KERNEL_NO_UNROLL
  for (uint32_t i = 0; i < lights.portal_count; ++i) {
    if (faces(lights.portals[i], from))
      through += hit_area_lamp(load(lights.portals + i), from, direction).pdf;
  }
  return through;
}

KERNEL_OUTLINED float world_pdf_with_portals(const LightsView& lights, float3 from,
                                             float3 direction) {
  const uint32_t facing = portals_facing(lights, from);
  return mix(lights.world_map.width != 0 ? world_pdf(lights.world_map, direction) : 0.0f,
             safe_divide(pdf_through_portals(lights, from, direction), float(facing)),
             portal_share(lights, facing));
}

// The portal to sample in the world's place, or null. Leaves `random` ready for either.
KERNEL_FN const Emitter* pick_portal(const LightsView& lights, float3 from, float2& random) {
  const uint32_t facing = portals_facing(lights, from);
  if (facing == 0 || !choose(portal_share(lights, facing), random.y)) return nullptr;
  uint32_t left = min(uint32_t(random.x * float(facing)), facing - 1);
  random.x = random.x * float(facing) - float(left);
  const Emitter* portal = lights.portals;
  while (!faces(*portal, from) || left-- > 0) ++portal;
  return portal;
}

}  // namespace kiln::kernel
