#pragma once

#include "engine/prepare/host_shading.h"

namespace kiln {

// Runs an object's displacement programs. Returns how far each vertex moves, in the mesh's space.
// The first displaced triangle that has a vertex decides.
std::vector<kernel::float3> displacement_offsets(const geometry::Mesh& mesh,
                                                 const HostObject& object,
                                                 std::span<const scene::DisplacementMethod> methods,
                                                 HostShading& shading, const std::stop_token& stop);

}  // namespace kiln
