#include "engine/light/shared_mesh.h"

#include <algorithm>
#include <cmath>

#include "engine/geometry/kernel_types.h"

namespace kiln::light {
namespace {

using kernel::Emitter;
using kernel::float3;
using kernel::kPi;
using kernel::Transform;

// Takes a triangle's front normal to its new one, times the growth of its area.
Transform transform_of_normals(const Transform& m) {
  const float sign = dot(m.x.axis, cross(m.y.axis, m.z.axis)) < 0 ? -1.0f : 1.0f;
  return {{cross(m.y.axis, m.z.axis) * sign, 0},
          {cross(m.z.axis, m.x.axis) * sign, 0},
          {cross(m.x.axis, m.y.axis) * sign, 0}};
}

// Bounds the angle to the axis, after the transform, of the normals that were within `angle` of it.
float facing_angle_after(const Transform& of_normals, float3 axis, float angle) {
  constexpr float kRounding = 2e-3f;
  const kernel::Frame frame = kernel::frame_around(axis);
  const float scale = length(transform_direction(of_normals, axis));
  const float3 x = transform_direction(of_normals, frame.x) / scale;
  const float3 y = transform_direction(of_normals, frame.y) / scale;
  const float3 z = transform_direction(of_normals, frame.z) / scale;
  const float distortion = std::abs(length(x) - 1) + std::abs(length(y) - 1) + std::abs(dot(x, y)) +
                           std::abs(dot(y, z)) + std::abs(dot(z, x));
  if (distortion < kRounding / 4) return std::min(angle + kRounding, kPi);
  const float aside = std::tan(angle + kRounding) * std::hypot(length(x), length(y));
  return angle + kRounding < kPi / 2 && aside < 1 ? std::asin(aside) : kPi;
}

}  // namespace

void SharedMesh::Moments::add(float3 normal, float weight) {
  for (int row = 0; row < 3; ++row) rows[row] += normal * (component(normal, row) * weight);
}

float SharedMesh::Moments::total_after(const Transform& of_normals) const {
  const float total = rows[0].x + rows[1].y + rows[2].z;
  double squares = 0;
  for (const float3 row : {of_normals.x.axis, of_normals.y.axis, of_normals.z.axis}) {
    for (int i = 0; i < 3; ++i) squares += double{component(row, i)} * dot(rows[i], row);
  }
  return float(std::sqrt(std::max(squares * total, 0.0)));
}

SharedMesh::SharedMesh(Lights triangles) : triangles_(std::move(triangles)) {
  const float3 center = triangles_.tree[0].center;
  for (size_t i = 0; i < triangles_.emitters.size(); ++i) {
    const Emitter::Shape& shape = triangles_.emitters[i].shape;
    const float area = length(cross(shape.u, shape.v)) / 2;
    area_.add(shape.axis, area);
    intensity_.add(shape.axis, area * triangles_.brightness[i]);
    const float3 corner = shape.position - center;
    radius_ =
        std::max({radius_, length(corner), length(corner + shape.u), length(corner + shape.v)});
  }
}

SharedMesh::Copy SharedMesh::copy_at(const scene::Matrix& to_world) const {
  const kernel::LightNode& root = triangles_.tree[0];
  const Transform m = to_kernel(to_world);
  const Transform of_normals = transform_of_normals(m);
  // A turned box grows, and the sphere around a round mesh does not.
  const auto reach = [&](const Transform::Row& row) {
    const float rounding = (dot(abs(row.axis), abs(root.center)) + std::abs(row.offset)) * 4e-7f;
    return std::min(dot(abs(row.axis), root.half_size), length(row.axis) * radius_) + rounding;
  };
  Emitter emitter = {};
  emitter.head.kind = kernel::EmitterKind::Mesh;
  emitter.head.flags = kernel::kEmitsFront | (root.two_sided != 0 ? kernel::kEmitsBack : 0U);
  emitter.shape.position = transform_point(m, root.center);
  emitter.shape.u = {reach(m.x), reach(m.y), reach(m.z)};
  emitter.shape.radius = area_.total_after(of_normals);
  emitter.shape.axis = normalize_or(transform_direction(of_normals, root.axis), root.axis);
  emitter.beam.edge = facing_angle_after(of_normals, root.axis, kernel::safe_acos(root.cos_facing));
  return {emitter, intensity_.total_after(of_normals)};
}

SharedMesh::Place SharedMesh::append_to(Lights& lights) const {
  const auto emitters = uint32_t(lights.emitters.size());
  const auto nodes = uint32_t(lights.tree.size());
  const auto cycles_nodes = uint32_t(lights.cycles_tree.size());
  const Place place = {uint32_t(lights.triangle_emitters.size()), nodes + kernel::kRootChildren};
  // Climbing Cycles' tree ends at node 0.
  const auto cycles_node = [&](uint32_t node) { return node == 0 ? 0 : node + cycles_nodes; };

  for (const uint32_t emitter : triangles_.triangle_emitters)
    lights.triangle_emitters.push_back(emitter == kernel::kNone ? emitter : emitter + emitters);
  for (Emitter emitter : triangles_.emitters) {
    emitter.beam.cycles_node = cycles_node(emitter.beam.cycles_node);
    lights.emitters.push_back(emitter);
  }
  for (kernel::LightNode node : triangles_.tree) {
    node.link += (node.link & kernel::kLeafBit) != 0 ? emitters : nodes;
    lights.tree.push_back(node);
  }
  for (kernel::CyclesLightNode node : triangles_.cycles_tree) {
    node.parent = cycles_node(node.parent);
    node.first_sibling += cycles_nodes;
    lights.cycles_tree.push_back(node);
  }
  return place;
}

}  // namespace kiln::light
