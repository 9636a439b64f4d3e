#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>

#include "engine/base/tasks.h"
#include "engine/scene/check_fields.h"
#include "engine/scene/faces.h"
#include "engine/scene/fields.h"
#include "engine/scene/validate.h"

namespace kiln::scene {
namespace {

template <typename Number, typename Element>
std::span<const Number> flat(const Array<Element>& array) {
  return {reinterpret_cast<const Number*>(array.data()),
          std::as_bytes(array.span()).size() / sizeof(Number)};
}

// Every export passes through here. The fixed inner loop has no exit, so that it is vectorised.
template <typename Number, typename Test>
bool any(std::span<const Number> numbers, const Test& test) {
  constexpr size_t kRun = 64;
  std::atomic<bool> found = false;
  parallel_for(numbers.size(), size_t{1} << 18, [&](size_t index, size_t end) {
    uint32_t hits = 0;
    for (; index + kRun <= end; index += kRun) {
      for (size_t lane = 0; lane < kRun; ++lane) hits |= test(numbers[index + lane]) ? 1U : 0U;
    }
    for (; index < end; ++index) hits |= test(numbers[index]) ? 1U : 0U;
    if (hits != 0) found = true;
  });
  return found;
}

void check_indices(const std::string& item, const char* field, std::span<const uint32_t> indices,
                   size_t count, const char* things) {
  const auto outside = [limit = static_cast<uint32_t>(count)](uint32_t i) { return i >= limit; };
  if (!any(indices, outside)) return;
  const auto wrong = std::ranges::find_if(indices, outside);
  refuse(item, std::string(field) + "[" + std::to_string(wrong - indices.begin()) + "] is " +
                   std::to_string(*wrong) + ", but there are " + std::to_string(count) + " " +
                   things);
}

void check_count(const std::string& item, const char* field, size_t count, size_t expected) {
  if (count == expected) return;
  refuse(item, std::string(field) + " has " + std::to_string(count) + " entries instead of " +
                   std::to_string(expected));
}

template <typename Element>
bool all_finite(const Array<Element>& array) {
  constexpr uint32_t kExponent = 0x7f800000;
  return !any(flat<float>(array), [](float value) {
    return (std::bit_cast<uint32_t>(value) & kExponent) == kExponent;
  });
}

bool is_finite(float value) { return std::isfinite(value); }
bool is_finite(const Vec3& v) { return is_finite(v[0]) && is_finite(v[1]) && is_finite(v[2]); }

template <typename Element>
void zero_what_is_not_finite(Array<Element>& array) {
  if (all_finite(array)) return;
  std::vector<Element> repaired(array.begin(), array.end());
  std::ranges::replace_if(repaired, [](const Element& e) { return !is_finite(e); }, Element{});
  array = std::move(repaired);
}

void hide_triangles_that_are_not_finite(Mesh& mesh) {
  if (all_finite(mesh.positions)) return;
  const auto placed = [&](uint32_t corner) {
    return is_finite(mesh.positions[mesh.corner_vertices[corner]]);
  };
  std::vector<Index3> triangles(mesh.triangle_corners.begin(), mesh.triangle_corners.end());
  for (Index3& corners : triangles) {
    if (!std::ranges::all_of(corners, placed)) corners[1] = corners[2] = corners[0];
  }
  mesh.triangle_corners = std::move(triangles);
  zero_what_is_not_finite(mesh.positions);
}

// A point or a piece of curve is invisible where its radius is 0.
void hide_points_that_are_not_finite(Mesh& mesh) {
  if (all_finite(mesh.positions)) return;
  std::vector<float> radii(mesh.radii.begin(), mesh.radii.end());
  for (size_t i = 0; i < radii.size(); ++i) {
    if (!is_finite(mesh.positions[i])) radii[i] = 0;
  }
  for (size_t curve = 0; curve < mesh.curve_starts.size(); ++curve) {
    const size_t first = mesh.curve_starts[curve], count = curve_end(mesh, curve) - first;
    if (!std::ranges::all_of(mesh.positions.span().subspan(first, count),
                             [](const Vec3& position) { return is_finite(position); }))
      std::ranges::fill(std::span(radii).subspan(first, count), 0.0f);
  }
  mesh.radii = std::move(radii);
  mesh.motion_radii = {};
  zero_what_is_not_finite(mesh.positions);
}

void check_shape(const std::string& item, const Mesh& mesh) {
  const bool has_triangles = mesh.shape == Shape::Triangles;
  if (!has_triangles && !(mesh.corner_vertices.empty() && mesh.normals.empty()))
    refuse(item, "points and curves cannot have corners or normals");
  if (mesh.splats && mesh.shape != Shape::Points) refuse(item, "only points can be splats");
  check_count(item, "radii", mesh.radii.size(), has_triangles ? 0 : mesh.positions.size());
  if (!has_curves(mesh)) check_count(item, "curve_starts", mesh.curve_starts.size(), 0);
  check_indices(item, "curve_starts", mesh.curve_starts.span(), mesh.positions.size() + 1,
                "places for a curve to start");
  if (!std::ranges::is_sorted(mesh.curve_starts)) refuse(item, "curve_starts must not fall");
  check_indices(item, "edges", flat<uint32_t>(mesh.edges), mesh.positions.size(), "vertices");
}

void validate_motion(const std::string& item, Mesh& mesh) {
  check_motion_steps(item, mesh.motion_steps);
  const size_t steps = mesh.motion_steps;
  check_count(item, "motion_positions", mesh.motion_positions.size(),
              steps * mesh.positions.size());
  if (!mesh.motion_radii.empty())
    check_count(item, "motion_radii", mesh.motion_radii.size(), steps * mesh.radii.size());
  if (!mesh.motion_normals.empty())
    check_count(item, "motion_normals", mesh.motion_normals.size(), steps * mesh.normals.size());
  zero_what_is_not_finite(mesh.motion_radii);
  zero_what_is_not_finite(mesh.motion_normals);
  if (all_finite(mesh.motion_positions)) return;
  std::vector<Vec3> repaired(mesh.motion_positions.begin(), mesh.motion_positions.end());
  for (size_t i = 0; i < repaired.size(); ++i) {
    if (!is_finite(repaired[i])) repaired[i] = mesh.positions[i % mesh.positions.size()];
  }
  mesh.motion_positions = std::move(repaired);
}

size_t domain_size(const Mesh& mesh, Domain domain) {
  if (domain == Domain::Point) return mesh.positions.size();
  return domain == Domain::Corner ? mesh.corner_vertices.size() : mesh.face_count;
}

void check_topology(const std::string& item, const Mesh& mesh) {
  check_limit(item, mesh.positions.size(), kMaxMeshElements, "vertices");
  check_limit(item, mesh.corner_vertices.size(), kMaxMeshElements, "corners");
  check_limit(item, mesh.triangle_corners.size(), kMaxTriangles, "triangles");
  check_indices(item, "corner_vertices", mesh.corner_vertices.span(), mesh.positions.size(),
                "vertices");
  check_indices(item, "triangle_corners", flat<uint32_t>(mesh.triangle_corners),
                mesh.corner_vertices.size(), "corners");
  if (!mesh.triangle_faces.empty()) {
    check_count(item, "triangle_faces", mesh.triangle_faces.size(), mesh.triangle_corners.size());
    check_indices(item, "triangle_faces", mesh.triangle_faces.span(), mesh.face_count, "faces");
  }
  if (!mesh.face_slots.empty()) {
    check_count(item, "face_slots", mesh.face_slots.size(), mesh.face_count);
  }
}

void validate_cage(const std::string& item, Mesh& mesh) {
  if (!mesh.edge_creases.empty())
    check_count(item, "edge_creases", mesh.edge_creases.size(), mesh.edges.size());
  if (!mesh.vertex_creases.empty())
    check_count(item, "vertex_creases", mesh.vertex_creases.size(), mesh.positions.size());
  zero_what_is_not_finite(mesh.edge_creases);
  zero_what_is_not_finite(mesh.vertex_creases);
  if (!mesh.cage) return;
  if (mesh.shape != Shape::Triangles) refuse(item, "points and curves cannot be a cage");
  if (mesh.triangle_faces.empty()) return;
  if (mesh.face_count > mesh.triangle_faces.size())
    refuse(item, "the cage has more faces than triangles");
  const std::vector<FaceExtent> faces = face_extents(mesh);
  const auto wrong = std::ranges::find_if(
      faces, [](const FaceExtent& face) { return !face.is_hidden && !face.is_polygon(); });
  if (wrong != faces.end()) {
    refuse(item, "face " + std::to_string(wrong - faces.begin()) +
                     " of the cage is not a polygon whose corners follow each other");
  }
}

void validate_grids(const std::string& item, std::vector<Grid>& grids) {
  check_limit(item, grids.size(), kMaxAttributes, "grids");
  for (Grid& grid : grids) {
    const std::string part = item + ", " + label("grid", grid.name);
    check_fields(part, grid);
    if (grid.components == 2) refuse(part, "it cannot have 2 components");
    check_count(part, "values", grid.values.size(),
                size_t{grid.width} * grid.height * grid.depth * grid.components);
    zero_what_is_not_finite(grid.values);
  }
}

}  // namespace

void validate_attributes(const std::string& item, std::vector<Attribute>& attributes,
                         const std::map<Domain, size_t>& domain_sizes) {
  check_limit(item, attributes.size(), kMaxAttributes, "attributes");
  for (Attribute& attribute : attributes) {
    const std::string part = item + ", " + label("attribute", attribute.name);
    check_fields(part, attribute);
    const auto size = domain_sizes.find(attribute.domain);
    if (size == domain_sizes.end()) refuse(part, "its domain is not one of this kind of item");
    check_count(part, "values", attribute.values.size(), size->second * attribute.components);
    zero_what_is_not_finite(attribute.values);
  }
}

Mesh validated(Mesh mesh) {
  const std::string item = label("Mesh", mesh.name);
  check_fields(item, mesh);
  if (mesh.triangle_faces.empty() && !mesh.triangle_corners.empty()) {
    mesh.face_count = mesh.triangle_corners.size();
  }
  if (has_curves(mesh)) mesh.face_count = mesh.curve_starts.size();
  check_topology(item, mesh);
  check_shape(item, mesh);
  if (mesh.shape == Shape::Triangles) {
    hide_triangles_that_are_not_finite(mesh);
  } else {
    hide_points_that_are_not_finite(mesh);
    zero_what_is_not_finite(mesh.radii);
  }

  const bool shades_flat = mesh.normal_domain == Domain::Face;
  const bool derives_normals = mesh.normal_domain == Domain::Point && mesh.normals.empty() &&
                               mesh.shape == Shape::Triangles && mesh.motion_steps == 0;
  check_count(item, "normals", mesh.normals.size(),
              shades_flat || derives_normals ? 0 : domain_size(mesh, mesh.normal_domain));
  zero_what_is_not_finite(mesh.normals);

  validate_motion(item, mesh);
  validate_cage(item, mesh);
  validate_grids(item, mesh.grids);

  std::map<Domain, size_t> sizes = {{Domain::Point, mesh.positions.size()}, {Domain::Whole, 1}};
  if (mesh.shape != Shape::Points) sizes[Domain::Face] = mesh.face_count;
  if (mesh.shape == Shape::Triangles) sizes[Domain::Corner] = mesh.corner_vertices.size();
  validate_attributes(item, mesh.attributes, sizes);
  return mesh;
}

}  // namespace kiln::scene
