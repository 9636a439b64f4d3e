#include "engine/subdivision/tessellation.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "engine/base/error.h"
#include "engine/geometry/vertex_normals.h"
#include "engine/scene/validate.h"
#include "engine/subdivision/limit_surface.h"

namespace kiln::subdivision {
namespace {

using geometry::Mesh;
using kernel::float3;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Faces = std::vector<std::vector<uint32_t>>;

scene::Mesh cage_of(std::vector<scene::Vec3> positions, const Faces& faces, float length = 0.1f) {
  std::vector<uint32_t> corners, triangle_faces;
  std::vector<scene::Index3> triangles;
  for (uint32_t face = 0; face < faces.size(); ++face) {
    const uint32_t first = corners.size();
    corners.insert(corners.end(), faces[face].begin(), faces[face].end());
    for (uint32_t k = first + 2; k < corners.size(); ++k) triangles.push_back({first, k - 1, k});
    triangle_faces.resize(triangles.size(), face);
  }
  scene::Mesh mesh;
  mesh.name = "Cage";
  mesh.positions = std::move(positions);
  mesh.corner_vertices = std::move(corners);
  mesh.triangle_corners = std::move(triangles);
  mesh.triangle_faces = std::move(triangle_faces);
  mesh.face_count = faces.size();
  mesh.cage = true;
  mesh.dicing_levels = 12;
  mesh.dicing_length = length;
  return mesh;
}

scene::Mesh square(float length = 0.1f) {
  return cage_of({{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}, {{0, 1, 2, 3}}, length);
}

scene::Mesh curved_cube() {
  std::vector<scene::Vec3> positions;
  for (const float x : {-1.0f, 1.0f}) {
    for (const float y : {-1.0f, 1.0f}) positions.insert(positions.end(), {{x, y, -1}, {x, y, 1}});
  }
  scene::Mesh mesh =
      cage_of(positions,
              {{0, 1, 3, 2}, {2, 3, 7, 6}, {6, 7, 5, 4}, {4, 5, 1, 0}, {2, 6, 4, 0}, {7, 3, 1, 5}});
  mesh.dicing_curved = true;
  return mesh;
}

// Closed, with a pentagon, quads and triangles.
scene::Mesh tower() {
  std::vector<scene::Vec3> positions;
  Faces faces = {{8, 6, 4, 2, 0}};
  for (uint32_t i = 0; i < 5; ++i) {
    const float angle = 0.4f * std::numbers::pi_v<float> * float(i);
    positions.insert(positions.end(),
                     {{cosf(angle), sinf(angle), 0}, {cosf(angle), sinf(angle), 2}});
    const uint32_t next = (2 * i + 2) % 10;
    faces.insert(faces.end(), {{2 * i, next, next + 1, 2 * i + 1}, {2 * i + 1, next + 1, 10}});
  }
  positions.push_back({0, 0, 3});
  return cage_of(positions, faces);
}

void crease_all_edges(scene::Mesh& mesh, float crease) {
  std::vector<std::array<uint32_t, 2>> edges;
  for (uint32_t i = 0; i < mesh.corner_vertices.size(); ++i)
    edges.push_back({mesh.corner_vertices[i], mesh.corner_vertices[i / 4 * 4 + (i + 1) % 4]});
  mesh.edge_creases = std::vector(edges.size(), crease);
  mesh.edges = std::move(edges);
}

Mesh surface_of(const scene::Mesh& given, BlenderVersion version = 503) {
  const auto cage = std::get<Mesh>(geometry::geometry_of(scene::validated(given)));
  return with_flat_faces(tessellated(cage, version, {}), cage);
}

float reach_of(const Mesh& mesh, float3 direction) {
  float most = -INFINITY;
  for (const scene::Vec3& position : mesh.positions)
    most = std::max(most, dot(to_kernel(position), direction));
  return most;
}

void expect_closed(const Mesh& mesh) {
  std::map<std::pair<uint32_t, uint32_t>, int> balance;
  for (size_t i = 0; i < mesh.triangle_corners.size(); ++i) {
    const scene::Index3 at = vertices_of(mesh, i);
    for (size_t k = 0; k < 3; ++k) {
      const uint32_t from = at[k], to = at[(k + 1) % 3];
      if (from != to) balance[std::minmax(from, to)] += from < to ? 1 : -1;
    }
  }
  EXPECT_GT(balance.size(), 2000);
  EXPECT_TRUE(std::ranges::all_of(balance, [](const auto& edge) { return edge.second == 0; }));
}

TEST(Tessellation, LeavesNoCracksWhereSizesChange) {
  for (const BlenderVersion version : {403, 503}) {
    for (const bool is_curved : {false, has_limit_surfaces()}) {
      scene::Mesh mesh = tower();
      mesh.dicing_curved = is_curved;
      mesh.dicing_perspective = true;
      mesh.dicing_length = 0.03f;
      mesh.dicing_space[3] = -1.02f;
      mesh.dicing_offscreen_scale = 10;
      mesh.dicing_window = {-2, 2, -2, 2};
      mesh.dicing_space[11] = -2.1f;
      expect_closed(surface_of(mesh, version));
    }
  }
}

TEST(Tessellation, CoversAFaceOnceHoweverItTapers) {
  for (const float top : {1.0f, 0.1f, 1e-4f, 0.0f}) {
    const Mesh mesh =
        surface_of(cage_of({{0, 0, 0}, {1, 0, 0}, {top, 1, 0}, {0, 1, 0}}, {{0, 1, 2, 3}}, 0.01f));
    double area = 0;
    for (size_t i = 0; i < mesh.triangle_corners.size(); ++i)
      area += length(geometry::area_vector(mesh.positions, vertices_of(mesh, i))) / 2;
    EXPECT_NEAR(area, (1 + top) / 2, 2e-3) << top;
    EXPECT_LT(mesh.triangle_corners.size(), 4 * area / 1e-4) << top;
  }
}

TEST(Tessellation, MakesSegmentsOfTheAskedLengthUpToTheLevels) {
  scene::Mesh mesh = square(1 / 23.9f);
  EXPECT_EQ(surface_of(mesh).triangle_corners.size(), 2 * 24 * 24);
  mesh.dicing_levels = 3;
  EXPECT_EQ(surface_of(mesh).triangle_corners.size(), 2 * 8 * 8);
  mesh.dicing_levels = 0;
  EXPECT_EQ(surface_of(mesh).triangle_corners.size(), 8);
  EXPECT_EQ(surface_of(mesh, 403).triangle_corners.size(), 16);
}

TEST(Tessellation, InterpolatesAttributesAndMotion) {
  scene::Mesh given = square();
  given.attributes = {
      {.name = "x", .values = std::vector<float>{0, 1, 1, 0}},
      {.name = "y", .domain = scene::Domain::Corner, .values = std::vector<float>{0, 0, 1, 1}}};
  given.motion_steps = 2;
  given.motion_positions = std::vector<scene::Vec3>{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0},
                                                    {0, 0, 0}, {1, 0, 2}, {1, 1, 2}, {0, 1, 0}};
  const Mesh mesh = surface_of(given);
  for (size_t corner = 0; corner < mesh.corner_vertices.size(); ++corner) {
    const uint32_t vertex = mesh.corner_vertices[corner];
    const auto [x, y, z] = mesh.positions[vertex];
    EXPECT_NEAR(mesh.attributes[0].values[vertex], x, 1e-6);
    EXPECT_NEAR(mesh.attributes[1].values[corner], y, 1e-6);
    EXPECT_NEAR(mesh.motion_positions[mesh.positions.size() + vertex][2], 2 * x, 1e-6);
  }
}

TEST(Tessellation, KeepsFlatFacesFlat) {
  scene::Mesh given = tower();
  std::vector<scene::Vec3> normals(given.corner_vertices.size(), {0, 0, 1});
  std::fill_n(normals.begin(), 5, scene::Vec3{});
  given.normal_domain = scene::Domain::Corner;
  given.normals = normals;
  given.dicing_curved = has_limit_surfaces();
  const Mesh mesh = surface_of(given);
  for (size_t i = 0; i < mesh.triangle_corners.size(); ++i)
    ASSERT_EQ(mesh.normals[mesh.triangle_corners[i][1]] == scene::Vec3{}, face_of(mesh, i) == 0);
}

TEST(Tessellation, LeavesOutFacesThatAreNotFinite) {
  scene::Mesh given = tower();
  std::vector<scene::Vec3> positions(given.positions.begin(), given.positions.end());
  positions.at(10)[0] = NAN;  // Its tip.
  given.positions = positions;
  EXPECT_EQ(reach_of(surface_of(scene::validated(given)), {0, 0, 1}), 2);
  given.positions = std::vector<scene::Vec3>(positions.size(), {NAN, 0, 0});
  EXPECT_EQ(reach_of(surface_of(given), {0, 0, 1}), 0);
}

TEST(Tessellation, NamesWhatItCannotDice) {
  scene::Mesh mesh = square();
  mesh.triangle_corners = std::vector<scene::Index3>{{0, 1, 2}, {0, 2, 1}};
  EXPECT_THAT([&] { surface_of(mesh); }, ThrowsMessage<Error>(HasSubstr("face 0 of the cage")));
  mesh = square();
  mesh.vertex_creases = std::vector<float>{1};
  EXPECT_THAT([&] { surface_of(mesh); }, ThrowsMessage<Error>(HasSubstr("vertex_creases")));
  mesh = square(0);
  mesh.dicing_levels = 16;
  EXPECT_THAT([&] { surface_of(mesh); }, ThrowsMessage<Error>(HasSubstr("triangles of \"Cage\"")));
}

class LimitSurfaces : public testing::Test {
  void SetUp() override {
    if (!has_limit_surfaces()) GTEST_SKIP() << "This build has no OpenSubdiv";
  }
};

// By the limit masks of Halstead, Kass and DeRose, after one step of subdivision.
TEST_F(LimitSurfaces, OfACubePassThroughItsLimitPoints) {
  scene::Mesh given = curved_cube();
  given.normal_domain = scene::Domain::Point;
  const Mesh mesh = surface_of(given);
  EXPECT_NEAR(reach_of(mesh, {0, 0, 1}), 68.0 / 81, 1e-3);
  EXPECT_NEAR(reach_of(mesh, {1, 1, 1}), 1.5, 1e-5);
  for (size_t i = 0; i < mesh.positions.size(); ++i)
    ASSERT_GT(dot(to_kernel(mesh.normals[i]), normalize(to_kernel(mesh.positions[i]))), 0.99);
}

TEST_F(LimitSurfaces, ComeNearerToTheCageAsCreasesSharpen) {
  float before = 1.5;
  for (const float crease : {0.05f, 0.15f, 0.25f, 1.0f}) {
    scene::Mesh mesh = curved_cube();
    crease_all_edges(mesh, crease);
    const float reach = reach_of(surface_of(mesh), {1, 1, 1});
    EXPECT_GT(reach, std::exchange(before, reach) + 0.01f) << crease;
  }
  EXPECT_NEAR(before, 3, 1e-5);

  scene::Mesh mesh = curved_cube();
  mesh.vertex_creases = std::vector<float>{0, 0, 0, 0, 0, 0, 0, 1};
  EXPECT_NEAR(reach_of(surface_of(mesh), {1, 1, 1}), 3, 1e-5);
  EXPECT_NEAR(reach_of(surface_of(mesh), {-1, -1, -1}), 1.5, 1e-5);
}

TEST_F(LimitSurfaces, RoundCornersAndUvMapsOnlyIfAsked) {
  scene::Mesh given = square();
  given.dicing_curved = true;
  given.attributes = {{.name = "UVMap",
                       .domain = scene::Domain::Corner,
                       .components = 2,
                       .values = std::vector<float>{0, 0, 1, 0, 1, 1, 0, 1}}};
  Mesh mesh = surface_of(given);
  EXPECT_NEAR(reach_of(mesh, {1, 1, 0}), 5.0 / 3, 1e-2);  // A Gregory patch stands for the corner.
  EXPECT_NEAR(std::ranges::max(mesh.attributes[0].values), 1, 1e-3);
  given.cage_uv_smooth = scene::UvSmooth::All;
  EXPECT_NEAR(std::ranges::max(surface_of(given).attributes[0].values), 23.0 / 24, 1e-3);
  given.cage_keeps_corners = true;
  EXPECT_NEAR(reach_of(surface_of(given), {1, 1, 0}), 2, 1e-5);
}

}  // namespace
}  // namespace kiln::subdivision
