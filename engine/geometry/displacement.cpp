#include "engine/geometry/displacement.h"

#include <algorithm>
#include <numeric>

#include "engine/geometry/vertex_normals.h"

namespace kiln::geometry {
namespace {

using kernel::float3;
using Method = scene::DisplacementMethod;

// Elements of `width` values, in each of `steps` runs.
template <typename T>
std::vector<T> picked(const Array<T>& values, std::span<const uint32_t> picks, size_t width,
                      size_t steps) {
  std::vector<T> result;
  for (size_t step = 0; step < steps; ++step) {
    for (const uint32_t pick : picks) {
      const T* first = values.data() + step * (values.size() / steps) + pick * width;
      result.insert(result.end(), first, first + width);
    }
  }
  return result;
}

std::vector<scene::Vec3> moved(const Array<scene::Vec3>& positions,
                               std::span<const float3> offsets) {
  std::vector<scene::Vec3> result(positions.size());
  for (size_t i = 0; i < result.size(); ++i)
    result[i] = from_kernel(to_kernel(positions[i]) + offsets[i % offsets.size()]);
  return result;
}

// Each displaced triangle counts the same, as in Cycles. Zero for vertices of none.
std::vector<float3> mean_normals(const Mesh& mesh, std::span<const scene::Vec3> positions,
                                 std::span<const Method> methods) {
  std::vector<float3> normals(positions.size());
  for (size_t i = 0; i < methods.size(); ++i) {
    if (methods[i] != Method::Displacement) continue;
    const scene::Index3 at = vertices_of(mesh, i);
    const float3 normal = normalize_or(area_vector(positions, at), {});
    for (const uint32_t vertex : at) normals[vertex] += normal;
  }
  for (float3& normal : normals) normal = normalize_or(normal, {});
  return normals;
}

// A corner's normal turns as its vertex's does, which keeps sharp edges and custom normals.
void append_normals(const Mesh& mesh, size_t state, std::span<const scene::Vec3> after,
                    std::span<const Method> methods, std::vector<scene::Vec3>& normals) {
  const auto before = in_state(mesh.positions, mesh.motion_positions, state);
  const auto normals_before = in_state(mesh.normals, mesh.motion_normals, state);
  const bool on_corners = mesh.normal_domain == scene::Domain::Corner;
  const std::vector<float3> now = mean_normals(mesh, after, methods);
  const std::vector<float3> then = on_corners ? mean_normals(mesh, before, methods) : now;
  for (size_t i = 0; i < normals_before.size(); ++i) {
    const float3 old = to_kernel(normals_before[i]);
    const size_t vertex = on_corners ? mesh.corner_vertices[i] : i;
    const bool stays_flat = on_corners && length_squared(old) == 0;
    const float3 turned = on_corners ? old + now[vertex] - then[vertex] : now[vertex];
    normals.push_back(from_kernel(stays_flat ? old : normalize_or(turned, old)));
  }
}

// A face that is marked as flat loses the normals of its corners, even custom ones.
Mesh with_marked_faces_flat(Mesh mesh, std::span<const Method> methods) {
  const auto marks = std::ranges::find(mesh.attributes, "sharp_face", &scene::Attribute::name);
  if (mesh.normal_domain != scene::Domain::Corner || marks == mesh.attributes.end() ||
      marks->domain != scene::Domain::Face)
    return mesh;
  for (Array<scene::Vec3>* stored : {&mesh.normals, &mesh.motion_normals}) {
    std::vector<scene::Vec3> normals(stored->begin(), stored->end());
    for (size_t i = 0; i < methods.size(); ++i) {
      if (methods[i] == Method::Both || marks->values[face_of(mesh, i) * marks->components] == 0)
        continue;
      for (const uint32_t corner : mesh.triangle_corners[i]) {
        for (size_t at = corner; at < normals.size(); at += mesh.corner_vertices.size())
          normals[at] = {};
      }
    }
    *stored = std::move(normals);
  }
  return mesh;
}

// Lets flat faces keep their normals once they have moved. A zero normal shades a triangle flat.
Mesh with_face_normals_kept(Mesh mesh, std::span<const Method> methods) {
  const std::vector<float3> faces = mesh.dicing.curved ? std::vector<float3>() : face_normals(mesh);
  const Array<scene::Vec3> curved = mesh.dicing.curved ? shaded_smooth(mesh).normals : mesh.normals;
  std::vector<scene::Vec3> normals(mesh.corner_vertices.size());
  for (size_t i = 0; i < methods.size(); ++i) {
    if (methods[i] != Method::Both) continue;
    for (const uint32_t corner : mesh.triangle_corners[i]) {
      normals[corner] = mesh.dicing.curved ? curved[mesh.corner_vertices[corner]]
                                           : from_kernel(faces[face_of(mesh, i)]);
    }
  }
  mesh.normal_domain = scene::Domain::Corner;
  mesh.normals = std::move(normals);
  return mesh;
}

}  // namespace

Mesh without_warped_faces(Mesh mesh) {
  constexpr float kFlatCosine = 0.999f;
  if (mesh.normal_domain != scene::Domain::Face || mesh.triangle_faces.empty()) return mesh;
  const std::vector<float3> normals = face_normals(mesh);
  std::vector<uint32_t> corners, faces;
  bool is_warped = false;
  for (size_t i = 0; i < mesh.triangle_corners.size(); ++i) {
    const float3 normal = normals[faces.emplace_back(face_of(mesh, i))];
    const float3 own = normalize_or(area_vector(mesh.positions, vertices_of(mesh, i)), normal);
    is_warped |= dot(own, normal) < kFlatCosine;
    corners.insert(corners.end(), mesh.triangle_corners[i].begin(), mesh.triangle_corners[i].end());
  }
  if (!is_warped) return mesh;

  std::vector<scene::Index3> triangles(faces.size());
  for (uint32_t i = 0; i < triangles.size(); ++i) triangles[i] = {3 * i, 3 * i + 1, 3 * i + 2};
  mesh.triangle_corners = std::move(triangles);
  mesh.corner_vertices = picked(mesh.corner_vertices, corners, 1, 1);
  mesh.triangle_faces = {};
  mesh.face_count = faces.size();
  if (!mesh.face_slots.empty()) mesh.face_slots = picked(mesh.face_slots, faces, 1, 1);
  for (scene::Attribute& attribute : mesh.attributes) {
    const bool on_corners = attribute.domain == scene::Domain::Corner;
    if (on_corners || attribute.domain == scene::Domain::Face)
      attribute.values =
          picked(attribute.values, on_corners ? corners : faces, attribute.components, 1);
  }
  return mesh;
}

Mesh split_at_sharp_edges(const Mesh& mesh) {
  if (mesh.normal_domain != scene::Domain::Corner) return mesh;
  std::vector<uint32_t> corners(mesh.corner_vertices.size());
  std::iota(corners.begin(), corners.end(), 0);
  const auto key = [&](uint32_t corner) {
    return std::pair(mesh.corner_vertices[corner], mesh.normals[corner]);
  };
  std::ranges::sort(corners, {}, key);
  std::vector<uint32_t> corner_vertices(corners.size()), first_corners, sources;
  for (const uint32_t corner : corners) {
    if (first_corners.empty() || key(first_corners.back()) != key(corner)) {
      first_corners.push_back(corner);
      sources.push_back(mesh.corner_vertices[corner]);
    }
    corner_vertices[corner] = sources.size() - 1;
  }

  Mesh out = mesh;
  out.corner_vertices = std::move(corner_vertices);
  out.edges = {};
  out.positions = picked(mesh.positions, sources, 1, 1);
  out.motion_positions = picked(mesh.motion_positions, sources, 1, mesh.motion_steps);
  out.normal_domain = scene::Domain::Point;
  out.normals = picked(mesh.normals, first_corners, 1, 1);
  out.motion_normals = picked(mesh.motion_normals, first_corners, 1,
                              mesh.motion_normals.empty() ? 0 : mesh.motion_steps);
  for (scene::Attribute& attribute : out.attributes) {
    if (attribute.domain == scene::Domain::Point)
      attribute.values = picked(attribute.values, sources, attribute.components, 1);
  }
  return out;
}

Mesh shaded_smooth(Mesh mesh) {
  if (mesh.normal_domain != scene::Domain::Face) return mesh;
  Mesh facets = mesh;
  if (mesh.dicing.curved) {  // Its faces bulge, so none has one normal.
    facets.triangle_faces = {};
    facets.face_count = mesh.triangle_corners.size();
  }
  std::vector<scene::Vec3> normals;
  for (const float3 normal : vertex_normals(facets)) normals.push_back(from_kernel(normal));
  mesh.normal_domain = scene::Domain::Point;
  mesh.normals = std::move(normals);
  return mesh;
}

Mesh without_sharp_edges(Mesh mesh) {
  if (mesh.normal_domain == scene::Domain::Point) return mesh;
  mesh.normal_domain = scene::Domain::Face;
  mesh.motion_normals = {};
  return shaded_smooth(std::move(mesh));
}

Mesh with_face_normals_on_corners(Mesh mesh) {
  if (mesh.normal_domain != scene::Domain::Face) return mesh;
  const std::vector all(mesh.triangle_corners.size(), Method::Both);
  return with_face_normals_kept(std::move(mesh), all);
}

std::vector<Method> methods_by_triangle(const Mesh& mesh, std::span<const Method> slots) {
  std::vector<Method> methods(mesh.triangle_corners.size());
  for (size_t i = 0; i < methods.size(); ++i) {
    const size_t slot = mesh.face_slots.empty() ? 0 : mesh.face_slots[face_of(mesh, i)];
    methods[i] = slots[std::min(slot, slots.size() - 1)];
  }
  return methods;
}

Mesh displaced(const Mesh& mesh, std::span<const float3> offsets, std::span<const Method> methods,
               BlenderVersion version) {
  const auto uses = [&](Method method) {
    return std::ranges::find(methods, method) != methods.end();
  };
  const bool is_flat = mesh.normal_domain == scene::Domain::Face;
  Mesh out = is_flat && version.has(Behaviour::BumpsUndisplacedNormals) && uses(Method::Both)
                 ? with_face_normals_kept(mesh, methods)
                 : mesh;
  out.positions = moved(mesh.positions, offsets);
  out.motion_positions = moved(mesh.motion_positions, offsets);
  // Cycles 5 bends the normals that the mesh has in the middle of the shutter's time.
  if (version.has(Behaviour::BumpsUndisplacedNormals) &&
      std::ranges::count(methods, Method::Both) == std::ssize(methods))
    out.motion_normals = {};
  if (is_flat || !uses(Method::Displacement)) return out;

  std::vector<scene::Vec3> normals, motion_normals;
  for (size_t state = 0; state <= mesh.motion_steps; ++state) {
    append_normals(mesh, state, in_state(out.positions, out.motion_positions, state), methods,
                   state == 0 ? normals : motion_normals);
  }
  out.normals = std::move(normals);
  out.motion_normals = std::move(motion_normals);
  if (!version.has(Behaviour::DisplacedSharpFacesStayFlat)) return out;
  return with_marked_faces_flat(std::move(out), methods);
}

}  // namespace kiln::geometry
