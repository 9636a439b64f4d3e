#include "engine/geometry/tangents.h"

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <numeric>

namespace kiln::geometry {
namespace {

using scene::Vec3;
using testing::Each;

auto is_near(const Tangent& expected, float tolerance = 1e-5f) {
  return testing::Pointwise(testing::FloatNear(tolerance), expected);
}

struct Corner {
  Vec3 position;
  float u, v;
};

// Triangles that share no vertex, facing +Z.
struct Soup {
  explicit Soup(const std::vector<Corner>& corners) {
    std::vector<Vec3> positions;
    std::vector<float> uvs;
    std::vector<scene::Index3> triangles;
    for (const Corner& corner : corners) {
      positions.push_back(corner.position);
      uvs.insert(uvs.end(), {corner.u, corner.v});
    }
    for (uint32_t i = 0; i < corners.size(); i += 3) triangles.push_back({i, i + 1, i + 2});
    std::vector<uint32_t> vertices(corners.size());
    std::iota(vertices.begin(), vertices.end(), 0);
    mesh.positions = positions;
    mesh.corner_vertices = vertices;
    mesh.triangle_corners = triangles;
    mesh.normal_domain = scene::Domain::Point;
    mesh.normals = std::vector<Vec3>(corners.size(), {0, 0, 1});
    uv.domain = scene::Domain::Corner;
    uv.components = 2;
    uv.values = uvs;
  }

  std::vector<Tangent> tangents() const { return triangle_tangents(mesh, &uv, 503); }

  Mesh mesh;
  scene::Attribute uv;
};

const Corner kOrigin = {{0, 0, 0}, 0, 0};
const Corner kRight = {{1, 0, 0}, 1, 0};
const Corner kUp = {{0, 1, 0}, 0, 1};

TEST(Tangents, PointWhereUGrows) {
  const Soup soup({kOrigin, {{1, 0, 0}, 0, -3}, {{0, 1, 0}, 2, 0}});
  EXPECT_THAT(soup.tangents(), Each(is_near({0, 1, 0, 1})));
}

TEST(Tangents, AreNotSharedAcrossAMirror) {
  const auto tangents = Soup({kOrigin, kRight, kUp, kOrigin, kUp, {{-1, 0, 0}, 1, 0}}).tangents();
  EXPECT_THAT(tangents[0], is_near({1, 0, 0, 1}));
  EXPECT_THAT(tangents[3], is_near({-1, 0, 0, -1}));
}

TEST(Tangents, AreWeightedByAngleAcrossUnweldedVertices) {
  // At the origin: 90 degrees that say +X, and 45 degrees that say (1, -1).
  const auto tangents = Soup({kOrigin, kRight, kUp, kOrigin, kUp, {{-1, 1, 0}, -1, 0}}).tangents();
  const float x = 2 + std::sqrt(0.5f);
  const float y = -std::sqrt(0.5f);
  EXPECT_THAT(tangents[0], is_near({x / std::hypot(x, y), y / std::hypot(x, y), 0, 1}));
  EXPECT_EQ(tangents[0], tangents[3]);
}

TEST(Tangents, AreNotSharedAcrossASeam) {
  const Soup soup({kOrigin, kRight, kUp, kOrigin, {{0, 1, 0}, 0, 2}, {{-1, 1, 0}, -1, 0}});
  EXPECT_THAT(soup.tangents()[0], is_near({1, 0, 0, 1}));
}

TEST(Tangents, LieInThePlaneOfTheShadingNormal) {
  Soup soup({kOrigin, kRight, kUp});
  soup.mesh.normals = std::vector<Vec3>(3, {0.6f, 0, 0.8f});
  EXPECT_THAT(soup.tangents(), Each(is_near({0.8f, 0, -0.6f, 1})));
  soup.mesh.normal_domain = scene::Domain::Face;
  EXPECT_THAT(soup.tangents(), Each(is_near({1, 0, 0, 1})));
}

TEST(Tangents, AnUnmappedTriangleBorrowsFromItsNeighbor) {
  const Corner turned_up = {{0, 1, 0}, 1, 0};
  const auto tangents =
      Soup({kOrigin, {{1, 0, 0}, 0, -1}, turned_up, kOrigin, turned_up, {{-1, 0, 0}, 0, 0}})
          .tangents();
  EXPECT_THAT(tangents[3], is_near({0, 1, 0, 1}));
  EXPECT_THAT(tangents[5], is_near({1, 0, 0, -1}));
}

TEST(Tangents, CollapsedTrianglesDoNotSpoilTheirNeighbors) {
  Soup soup({kOrigin, {{1, 0, 0}, 0, -1}, {{0, 1, 0}, 1, 0}});
  soup.mesh.triangle_corners = {scene::Index3{0, 0, 1}, {0, 1, 2}, {2, 2, 1}};
  for (const int wedge : {3, 4, 5}) EXPECT_THAT(soup.tangents()[wedge], is_near({0, 1, 0, 1}));
}

TEST(Tangents, WithoutUvsCircleTheZAxis) {
  Soup soup({{{1, 0, 0}, 0, 0}, {{1, 0.01f, 0}, 0, 0}, {{1, 0, 0.01f}, 0, 0}});
  soup.mesh.normal_domain = scene::Domain::Face;
  EXPECT_THAT(triangle_tangents(soup.mesh, nullptr, 503), Each(is_near({0, 1, 0, 1}, 1e-3f)));
}

TEST(Tangents, WithoutUvsCrossTheSeamOfTheSphere) {
  Soup soup({{{-0.01f, -1, 0}, 0, 0}, {{0.01f, -1, 0}, 0, 0}, {{0.01f, -1, 0.01f}, 0, 0}});
  soup.mesh.normal_domain = scene::Domain::Face;
  EXPECT_THAT(triangle_tangents(soup.mesh, nullptr, 503), Each(is_near({1, 0, 0, 1}, 1e-3f)));
  EXPECT_EQ(triangle_tangents(soup.mesh, nullptr, 402)[0][3], -1);
}

TEST(Tangents, APoleOfManyTrianglesIsOneFan) {
  constexpr int kCount = 50000;
  const auto rim = [](int i) {
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(i % kCount) / kCount;
    return Corner{{std::cos(angle), std::sin(angle), 0}, std::sin(angle), -std::cos(angle)};
  };
  std::vector<Corner> corners;
  for (int i = 0; i < kCount; ++i) corners.insert(corners.end(), {kOrigin, rim(i), rim(i + 1)});
  const auto tangents = Soup(corners).tangents();
  EXPECT_THAT(tangents[0], is_near({0, 1, 0, 1}, 1e-3f));
  for (int i = 0; i < kCount; ++i) ASSERT_EQ(tangents[size_t{3} * i], tangents[0]);
}

TEST(Tangents, AnEmptyMeshHasNone) {
  EXPECT_THAT(triangle_tangents({}, nullptr, 503), testing::IsEmpty());
}

}  // namespace
}  // namespace kiln::geometry
