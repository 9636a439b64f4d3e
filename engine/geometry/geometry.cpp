#include "engine/geometry/geometry.h"

namespace kiln::geometry {
namespace {

Common common_part(const scene::Mesh& given) {
  return {.name = given.name,
          .positions = given.positions,
          .attributes = given.attributes,
          .generated_scale = given.generated_scale,
          .generated_offset = given.generated_offset,
          .motion_steps = given.motion_steps,
          .motion_positions = given.motion_positions};
}

template <typename Kind>
Kind with_common_part(const scene::Mesh& given) {
  Kind kind;
  static_cast<Common&>(kind) = common_part(given);
  if constexpr (requires { kind.radii; }) {
    kind.radii = given.radii;
    kind.motion_radii = given.motion_radii;
  }
  return kind;
}

Mesh mesh_of(const scene::Mesh& given) {
  Mesh mesh = with_common_part<Mesh>(given);
  mesh.corner_vertices = given.corner_vertices;
  mesh.triangle_corners = given.triangle_corners;
  mesh.face_count = given.face_count;
  mesh.triangle_faces = given.triangle_faces;
  mesh.face_slots = given.face_slots;
  mesh.normal_domain = given.normal_domain;
  mesh.normals = given.normals;
  mesh.motion_normals = given.motion_normals;
  mesh.edges = given.edges;
  mesh.dicing = {.levels = given.dicing_levels,
                 .curved = given.dicing_curved,
                 .length = given.dicing_length,
                 .space = given.dicing_space,
                 .perspective = given.dicing_perspective,
                 .window = given.dicing_window,
                 .offscreen_scale = given.dicing_offscreen_scale};
  if (given.cage) {
    mesh.cage = {.keeps_corners = given.cage_keeps_corners,
                 .uv_smooth = given.cage_uv_smooth,
                 .edge_creases = given.edge_creases,
                 .vertex_creases = given.vertex_creases};
  }
  return mesh;
}

Points points_of(const scene::Mesh& given) {
  auto points = with_common_part<Points>(given);
  points.are_splats = given.splats;
  return points;
}

Curves curves_of(const scene::Mesh& given, Curves::Shape shape) {
  auto curves = with_common_part<Curves>(given);
  curves.shape = shape;
  curves.starts = given.curve_starts;
  curves.slots = given.face_slots;
  curves.ribbon_segments = given.curve_pieces;
  return curves;
}

Volume volume_of(const scene::Mesh& given) {
  Mesh hull;
  hull.name = given.name;
  hull.generated_scale = given.generated_scale;
  hull.generated_offset = given.generated_offset;
  return {.path = given.voxel_path,
          .file = given.voxel_file,
          .clipping = given.voxel_clipping,
          .step = {given.voxel_step, given.voxel_step, given.voxel_step},
          .world_step = given.voxel_world_step,
          .density_in_object = given.voxel_density_in_object,
          .grids = given.grids,
          .velocity_name = given.voxel_velocity,
          .times = given.voxel_times,
          .velocities = {},
          .hull = std::move(hull),
          .failure = ""};
}

}  // namespace

Geometry geometry_of(const scene::Mesh& given) {
  if (is_volume(given)) return volume_of(given);
  switch (given.shape) {
    case scene::Shape::Triangles: break;
    case scene::Shape::Points: return points_of(given);
    case scene::Shape::Ribbons: return curves_of(given, Curves::Shape::Ribbons);
    case scene::Shape::RoundCurves: return curves_of(given, Curves::Shape::Round);
    case scene::Shape::RoundLines: return curves_of(given, Curves::Shape::Linear);
  }
  return mesh_of(given);
}

const Common& common_of(const Geometry& geometry) {
  if (const auto* points = std::get_if<Points>(&geometry)) return *points;
  if (const auto* curves = std::get_if<Curves>(&geometry)) return *curves;
  return *triangles_of(geometry);
}

const Mesh* triangles_of(const Geometry& geometry) {
  const auto* volume = std::get_if<Volume>(&geometry);
  return volume != nullptr ? &volume->hull : std::get_if<Mesh>(&geometry);
}

}  // namespace kiln::geometry
