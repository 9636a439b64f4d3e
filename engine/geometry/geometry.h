#pragma once

// The kinds of geometry. Hosts and files give them all as a scene::Mesh, which geometry_of() maps
// onto these.

#include <optional>
#include <span>
#include <variant>

#include "engine/scene/items.h"

namespace kiln::geometry {

struct Common {
  std::string name;
  Array<scene::Vec3> positions;
  std::vector<scene::Attribute> attributes;
  // Generated coordinates are position * scale + offset, unless an attribute has that role.
  scene::Vec3 generated_scale = {1, 1, 1};
  scene::Vec3 generated_offset = {};
  uint32_t motion_steps = 0;  // Evenly spread over the shutter's time.
  Array<scene::Vec3> motion_positions;
};

// An array in one state of its geometry. State 0 is the still one, and the motion steps follow.
template <typename T>
std::span<const T> in_state(const Array<T>& still, const Array<T>& steps, size_t state) {
  if (state == 0 || steps.empty()) return still.span();
  return steps.span().subspan((state - 1) * still.size(), still.size());
}

// Adaptive subdivision. kiln.h explains these, as the dicing fields of kiln_mesh.
struct Dicing {
  uint32_t levels = 0;
  bool curved = false;
  float length = 1;
  scene::Matrix space = scene::kIdentity;
  bool perspective = false;
  std::array<float, 4> window = {};
  float offscreen_scale = 1;
};

// How a cage controls its surface. kiln.h explains these too.
struct CageRules {
  bool keeps_corners = false;
  scene::UvSmooth uv_smooth = scene::UvSmooth::KeepBoundaries;
  Array<float> edge_creases, vertex_creases;  // Empty: none.
};

struct Mesh : Common {
  Array<uint32_t> corner_vertices;
  Array<scene::Index3> triangle_corners;
  uint32_t face_count = 0;
  Array<uint32_t> triangle_faces;  // Empty: each triangle is its own face.
  Array<uint32_t> face_slots;      // Empty: slot 0.
  scene::Domain normal_domain = scene::Domain::Face;
  Array<scene::Vec3> normals, motion_normals;  // Empty for Domain::Face, which shades flat.
  Array<std::array<uint32_t, 2>> edges;        // Empty: the triangles' sides.
  // Its normals are only those that its flat faces had before displacement.
  bool is_faceted = false;
  Dicing dicing;
  std::optional<CageRules> cage;
};

struct Points : Common {
  Array<float> radii, motion_radii;
  bool are_splats = false;
};

struct Curves : Common {
  enum class Shape { Ribbons, Round, Linear };

  Shape shape = Shape::Ribbons;
  Array<float> radii, motion_radii;
  Array<uint32_t> starts;  // The first control point of each curve.
  Array<uint32_t> slots;   // Empty: slot 0.
  uint32_t ribbon_segments = 4;

  uint32_t end(size_t curve) const {
    return curve + 1 < starts.size() ? starts[curve + 1] : uint32_t(positions.size());
  }
};

// A host's grids, or those of an OpenVDB file.
struct Volume {
  std::string path;
  Array<std::byte> file;  // Its contents, which go before the path.
  float clipping = 0;     // Where all values are below this, it is empty.
  scene::Vec3 step = {};  // In its own space. Until the grids are read, 0 means a voxel's diagonal.
  float world_step = 0;   // Unless it is 0, it goes before the other.
  bool density_in_object = true;
  std::vector<scene::Grid> grids;
  std::string velocity_name;
  std::array<float, 2> times = {};
  Array<float> velocities;  // Once they are read: a kernel::VoxelGrid, if they blur it.
  Mesh hull;                // Once they are read, it bounds the grids and has them as attributes.
  std::string failure;      // A warning, if they could not be read.
};

using Geometry = std::variant<Mesh, Points, Curves, Volume>;

inline bool is_volume(const scene::Mesh& given) {
  return !given.voxel_path.empty() || !given.voxel_file.empty() || !given.grids.empty();
}
Geometry geometry_of(const scene::Mesh& given);

// For a volume, both give its hull.
const Common& common_of(const Geometry& geometry);
const Mesh* triangles_of(const Geometry& geometry);  // Null for points and curves.

}  // namespace kiln::geometry
