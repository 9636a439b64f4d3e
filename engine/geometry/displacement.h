#pragma once

// What true displacement does to a mesh, apart from running its materials.

#include <span>
#include <vector>

#include "engine/geometry/geometry.h"
#include "engine/geometry/kernel_types.h"
#include "kernel/data/behaviours.h"

namespace kiln::geometry {

// Gives a vertex a copy for each further normal that its corners have. Cycles had no normals on
// corners before Blender 5.1, so displacement tore a mesh at its sharp edges.
Mesh split_at_sharp_edges(const Mesh& mesh);

// Displacement takes every mesh as smooth.
Mesh shaded_smooth(Mesh mesh);

// The same, across its sharp edges too.
Mesh without_sharp_edges(Mesh mesh);

// Keeps flat faces as they look, but with normals that displacement can turn.
Mesh with_face_normals_on_corners(Mesh mesh);

// The method of each triangle, from those of the slots.
std::vector<scene::DisplacementMethod> methods_by_triangle(
    const Mesh& mesh, std::span<const scene::DisplacementMethod> slots);

// Moves each vertex. Normals follow where the method is Displacement; with Both, the bump turns
// them. From Blender 5.1, faces that the attribute "sharp_face" marks become flat.
Mesh displaced(const Mesh& mesh, std::span<const kernel::float3> offsets,
               std::span<const scene::DisplacementMethod> methods, BlenderVersion version);

// If a flat-shaded mesh has a warped face, each triangle becomes a face. Cycles 5 starts their
// bumps from their own normals.
Mesh without_warped_faces(Mesh mesh);

}  // namespace kiln::geometry
