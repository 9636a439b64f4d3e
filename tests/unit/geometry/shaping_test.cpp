#include <gtest/gtest.h>
#include <algorithm>

#include <map>
#include <set>

#include "engine/geometry/dicing.h"
#include "engine/geometry/displacement.h"
#include "engine/geometry/pointiness.h"
#include "meshes.h"

namespace kiln::geometry {
namespace {

using Method = scene::DisplacementMethod;

Mesh diced_to(Mesh mesh, float length, uint32_t levels = 12, uint32_t blender_version = 503) {
  mesh.dicing.length = length;
  mesh.dicing.levels = levels;
  return validated(diced(mesh, blender_version, {}));
}

// Joins the triangles in pairs, as square() and torus() list them.
Mesh as_quads(Mesh mesh) {
  std::vector<uint32_t> corners, faces;
  std::vector<scene::Index3> triangles;
  for (uint32_t face = 0; face < mesh.triangle_corners.size() / 2; ++face) {
    for (const uint32_t k : {0, 1, 2, 5}) corners.push_back(mesh.corner_vertices[6 * face + k]);
    const uint32_t first = 4 * face;
    triangles.push_back({first, first + 1, first + 2});
    triangles.push_back({first, first + 2, first + 3});
    faces.insert(faces.end(), 2, face);
  }
  mesh.face_count = faces.size() / 2;
  mesh.corner_vertices = std::move(corners);
  mesh.triangle_corners = std::move(triangles);
  mesh.triangle_faces = std::move(faces);
  return validated(mesh);
}

TEST(Dicing, LeavesNoCracksWhereSizesChange) {
  const Mesh triangles = torus(6), quads = as_quads(triangles);
  for (auto [mesh, version] :
       {std::pair(triangles, 503), {quads, 503}, {triangles, 403}, {as_quads(torus(24)), 403}}) {
    mesh.dicing.perspective = true;
    mesh.dicing.space[3] = -3.2f;
    mesh = diced_to(mesh, 0.08f, 12, version);
    ASSERT_GT(mesh.triangle_corners.size(), 2000);
    std::map<std::pair<uint32_t, uint32_t>, int> balance;
    for (size_t i = 0; i < mesh.triangle_corners.size(); ++i) {
      const scene::Index3 at = vertices_of(mesh, i);
      for (size_t k = 0; k < 3; ++k)
        balance[std::minmax(at[k], at[(k + 1) % 3])] += at[k] < at[(k + 1) % 3] ? 1 : -1;
    }
    EXPECT_TRUE(std::ranges::all_of(balance, [](const auto& edge) { return edge.second == 0; }));
  }
}

TEST(Dicing, CutsAQuadIntoAGrid) {
  Mesh mesh = as_quads(square());
  mesh.dicing.space[0] = 4;
  mesh = diced_to(mesh, 0.125f);
  ASSERT_EQ(mesh.triangle_corners.size(), 2 * 32 * 8);
  // Each triangle has a side along y, so ridges in that direction tilt none sideways.
  for (size_t i = 0; i < mesh.triangle_corners.size(); ++i) {
    std::set<float> columns;
    for (const uint32_t vertex : vertices_of(mesh, i)) columns.insert(mesh.positions[vertex][0]);
    ASSERT_EQ(columns.size(), 2);
  }
}

TEST(Dicing, MakesAboutTwoTrianglesForEachSquareOfTheLength) {
  for (const float length : {0.011f, 0.02f, 0.031f}) {
    const float ratio =
        float(diced_to(square(), length).triangle_corners.size()) * length * length / 2;
    EXPECT_GT(ratio, 0.7f);
    EXPECT_LT(ratio, 1.6f);
  }
}

TEST(Dicing, QuartersEvenSmallFacesForOldBlenders) {
  Mesh mesh = as_quads(square());
  const auto count = [&](uint32_t version, uint32_t levels = 12) {
    return diced_to(mesh, 2, levels, version).triangle_corners.size();
  };
  EXPECT_EQ(count(405), 2);
  EXPECT_EQ(count(404), 16);
  EXPECT_EQ(count(404, 1), 8);
  mesh.dicing.space[0] = 6;  // Each quarter now has two edges along x.
  EXPECT_EQ(count(404), 24);
}

TEST(Dicing, StopsAtItsLevels) {
  EXPECT_EQ(diced_to(square(), 0, 3).triangle_corners.size(), 2 * 8 * 8);
}

TEST(Dicing, InterpolatesAttributesAndMotion) {
  Mesh mesh = square();
  mesh.attributes = {{"x", {}, scene::Domain::Corner, 1, {0, 1, 1, 0, 1, 0}}};
  mesh.motion_steps = 2;
  mesh.motion_positions = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0},
                           {0, 0, 0}, {1, 0, 0}, {1, 1, 1}, {0, 1, 1}};
  mesh = diced_to(mesh, 0.2f);
  ASSERT_GT(mesh.positions.size(), 20);
  for (size_t corner = 0; corner < mesh.corner_vertices.size(); ++corner) {
    const uint32_t vertex = mesh.corner_vertices[corner];
    EXPECT_EQ(mesh.attributes[0].values[corner], mesh.positions[vertex][0]);
    EXPECT_EQ(mesh.motion_positions[mesh.positions.size() + vertex][2], mesh.positions[vertex][1]);
  }
}

TEST(Dicing, CurvedFollowsTheSmoothSurface) {
  const auto worst_error = [](bool curved) {
    Mesh mesh = torus(20);
    mesh.dicing.curved = curved;
    float worst = 0;
    const Mesh fine = diced_to(mesh, 0.15f);
    for (const auto& [x, y, z] : fine.positions)
      worst = std::max(worst, fabsf(hypotf(hypotf(x, y) - 2, z) - 1));
    return worst;
  };
  EXPECT_LT(worst_error(true), worst_error(false) / 5);
}

TEST(Displacement, FollowsTheCurvedSurfaceWithinFlatShadedFaces) {
  Mesh mesh = as_quads(torus(20));
  mesh.dicing.curved = true;
  mesh = diced_to(mesh, 0.05f);
  const Mesh before = shaded_smooth(mesh);
  const Mesh after = displaced(mesh, std::vector<kernel::float3>(mesh.positions.size()),
                               std::vector(mesh.triangle_corners.size(), Method::Both), 503);
  float worst = 0;
  for (size_t corner = 0; corner < mesh.corner_vertices.size(); ++corner) {
    const uint32_t vertex = mesh.corner_vertices[corner];
    const kernel::float3 at = to_kernel(mesh.positions[vertex]);
    const kernel::float3 outward = normalize(at - normalize(kernel::float3{at.x, at.y, 0}) * 2);
    for (const scene::Vec3& normal : {before.normals[vertex], after.normals[corner]})
      worst = std::max(worst, length(to_kernel(normal) - outward));
  }
  EXPECT_LT(worst, 0.04f);  // A face's own normal is up to 0.2 off.
}

TEST(Displacement, TurnsNormalsUnlessABumpWill) {
  Mesh mesh = square();
  mesh.normal_domain = scene::Domain::Point;
  mesh.normals = std::vector<scene::Vec3>(4, {0, 0, 1});
  const std::vector<kernel::float3> offsets = {{}, {0, 0, 1}, {0, 0, 1}, {}};
  const Mesh tilted = displaced(mesh, offsets, std::vector(2, Method::Displacement), 503);
  EXPECT_EQ(tilted.positions[2], (scene::Vec3{1, 1, 1}));
  EXPECT_NEAR(tilted.normals[0][0], -sqrtf(0.5f), 1e-6f);
  EXPECT_EQ(displaced(mesh, offsets, std::vector(2, Method::Both), 503).normals[0][0], 0);
}

TEST(Displacement, TurnsTheNormalsThatFlatFacesGotOnTheirCorners) {
  const std::vector<kernel::float3> offsets = {{}, {0, 0, 1}, {0, 0, 1}, {}};
  const Mesh mesh = with_face_normals_on_corners(square());
  const auto normal = [&](Method method) {
    return displaced(mesh, offsets, std::vector(2, method), 403).normals[0];
  };
  EXPECT_NEAR(normal(Method::Displacement)[0], -sqrtf(0.5f), 1e-6f);
  EXPECT_EQ(normal(Method::Both), (scene::Vec3{0, 0, 1}));
}

TEST(Pointiness, IsAHalfOnFlatsAndIgnoresSeams) {
  EXPECT_NEAR(pointiness(square())[0], 0.5f, 1e-6f);
  const Mesh whole = torus(12);
  std::vector<scene::Vec3> apart;
  std::vector<uint32_t> corners;
  for (const uint32_t vertex : whole.corner_vertices) {
    corners.push_back(apart.size());
    apart.push_back(whole.positions[vertex]);
  }
  const std::vector<float> joined = pointiness(whole), split = pointiness(mesh_of(apart, corners));
  EXPECT_GT(joined[0], 0.53f);  // On the outer rim.
  for (size_t i = 0; i < split.size(); ++i)
    EXPECT_NEAR(split[i], joined[whole.corner_vertices[i]], 0.005f);
}

}  // namespace
}  // namespace kiln::geometry
