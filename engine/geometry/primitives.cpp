#include "engine/geometry/primitives.h"

#include <bit>

#include "engine/base/error.h"
#include "engine/base/tasks.h"
#include "engine/geometry/curve_segments.h"
#include "engine/geometry/splats.h"
#include "engine/geometry/vertex_normals.h"
#include "engine/scene/limits.h"
#include "kernel/base/packing.h"

namespace kiln::geometry {
namespace {

using kernel::PrimitiveKind;
using kernel::PrimitiveLabel;

constexpr size_t kGrain = 1 << 13;

Primitives with_room(const Common& geometry, size_t count) {
  const uint32_t states = 1 + geometry.motion_steps;
  check_primitive_count(states * std::max(count, geometry.positions.size()));
  return {Bulk<kernel::Vertex>(states * geometry.positions.size()),
          Bulk<kernel::Primitive>(states * count), states};
}

kernel::TriangleNormals packed_normals(const Mesh& mesh, std::span<const scene::Vec3> normals,
                                       const scene::Index3& corners) {
  if (mesh.normal_domain == scene::Domain::Face || normals.empty()) return {};
  std::array<uint32_t, 3> packed;
  for (size_t i = 0; i < 3; ++i) {
    const bool per_point = mesh.normal_domain == scene::Domain::Point;
    const kernel::float3 normal =
        to_kernel(normals[per_point ? mesh.corner_vertices[corners[i]] : corners[i]]);
    if (is_zero(normal)) return {};
    packed[i] = pack_direction(normal);
  }
  return {packed[0], packed[1], packed[2], 1};
}

Primitives triangles(const Mesh& mesh) {
  const size_t count = mesh.triangle_corners.size();
  Primitives out = with_room(mesh, count);
  for (size_t state = 0; state < out.states; ++state) {
    const auto positions = in_state(mesh.positions, mesh.motion_positions, state);
    const auto normals = in_state(mesh.normals, mesh.motion_normals, state);
    const auto first = uint32_t(state * positions.size());
    parallel_for_each(positions.size(), kGrain,
                      [&](size_t i) { out.vertices[first + i] = {to_kernel(positions[i]), 0}; });
    parallel_for_each(count, kGrain, [&](size_t i) {
      const auto [a, b, c] = vertices_of(mesh, i);
      const uint32_t slot = mesh.face_slots.empty() ? 0 : mesh.face_slots[face_of(mesh, i)];
      const auto label = PrimitiveLabel::of(PrimitiveKind::Triangle,
                                            std::min<uint32_t>(slot, scene::kMaxSlots - 1));
      out.records[state * count + i] = {{first + a, first + b, first + c, label},
                                        packed_normals(mesh, normals, mesh.triangle_corners[i])};
    });
  }
  return out;
}

Primitives spheres(const Points& points) {
  Primitives out = with_room(points, points.positions.size());
  for (size_t state = 0; state < out.states; ++state) {
    const auto positions = in_state(points.positions, points.motion_positions, state);
    const auto radii = in_state(points.radii, points.motion_radii, state);
    parallel_for_each(positions.size(), kGrain, [&](size_t i) {
      const auto at = uint32_t(state * positions.size() + i);
      out.vertices[at] = {to_kernel(positions[i]), fabsf(radii[i])};
      out.records[at] = {{at, at, uint32_t(i), PrimitiveLabel::of(PrimitiveKind::Sphere, 0)}, {}};
    });
  }
  return out;
}

Primitives splats(const Points& points) {
  Primitives out = spheres(points);
  const Splats all(points);
  parallel_for_each(out.count(), kGrain, [&](size_t i) {
    const Splats::Splat splat = all[i];
    for (size_t at = i; at < out.records.size(); at += out.count()) {
      out.vertices[at].radius = splat.radius;
      out.records[at].corners.label = PrimitiveLabel::of(PrimitiveKind::Splat, 0);
      out.records[at].normals = std::bit_cast<kernel::TriangleNormals>(splat.shape);
    }
  });
  return out;
}

}  // namespace

void check_primitive_count(size_t count) {
  if (count > kMaxPrimitives) {
    throw Error(ErrorKind::InvalidArgument,
                "The scene has more than 2^30 triangles, points and segments of curves");
  }
}

Primitives primitives_of(const Geometry& geometry) {
  if (const auto* points = std::get_if<Points>(&geometry))
    return points->are_splats ? splats(*points) : spheres(*points);
  if (const auto* curves = std::get_if<Curves>(&geometry))
    return segments_of(*curves, kMaxPrimitives);
  return triangles(*triangles_of(geometry));
}

}  // namespace kiln::geometry
