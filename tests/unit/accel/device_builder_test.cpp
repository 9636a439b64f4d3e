#include "engine/accel/device_builder.h"

#include <gtest/gtest.h>

#include <cstring>
#include <random>

#include "engine/accel/bvh.h"
#include "engine/accel/refit.h"
#include "engine/backend/open_device.h"
#include "engine/base/error.h"
#include "engine/scene/matrix.h"

namespace kiln::accel {
namespace {

using geometry::Primitives;
using kernel::float3;
using kernel::PrimitiveKind;

void add_triangle(Primitives& mesh, float3 a, float3 b, float3 c) {
  const auto first = uint32_t(mesh.vertices.size());
  for (const float3 corner : {a, b, c}) mesh.vertices.push_back({corner, 0});
  mesh.records.push_back({{first, first + 1, first + 2, {}}, {}});
}

template <typename T>
bool same_bytes(const Bulk<T>& a, const Bulk<T>& b) {
  return std::ranges::equal(std::as_bytes(std::span(a)), std::as_bytes(std::span(b)));
}

class DeviceBuilds : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "cuda" && list_devices().devices.size() == 1) GTEST_SKIP() << "No GPU";
    device = open_device(choose_device(GetParam()).info);
    vertex_buffer_.emplace(*device, "a test");
    record_buffer_.emplace(*device, "a test");
  }

  float number() { return float(random_() >> 8) * 0x1p-24f; }
  float3 point(float size) { return float3{number(), number(), number()} * size; }

  // Its triangles crowd into one corner.
  Primitives soup(size_t count, float size = 0.02f) {
    Primitives mesh;
    for (size_t i = 0; i < count; ++i) {
      const float3 corner = point(number());
      add_triangle(mesh, corner, corner + point(size), corner + point(size));
    }
    return mesh;
  }

  // Puts it into the scene, and returns it as a tree of its own.
  TreeContents add(Primitives mesh) {
    const Shared<Primitives> shared = share(std::move(mesh));
    scene_.meshes.push_back({nullptr, shared, uint32_t(records_.size())});
    for (kernel::Primitive record : shared->records) {
      record.corners.a += vertices_.size();
      record.corners.b += vertices_.size();
      if (record.corners.label.kind() == PrimitiveKind::Triangle)
        record.corners.c += vertices_.size();
      records_.push_back(record);
    }
    vertices_.insert(vertices_.end(), shared->vertices.begin(), shared->vertices.end());
    return {{{shared}}, shared->states};
  }

  DeviceBuilder builder() {
    kernel::GeometryView view = {};
    view.primitives = record_buffer_->upload(records_);
    view.vertices = vertex_buffer_->upload(vertices_);
    return {*device, scene_, view, stop_};
  }

  std::optional<std::vector<WideTree>> build(const std::vector<TreeContents>& trees) {
    std::vector<const TreeContents*> pointers;
    for (const TreeContents& tree : trees) pointers.push_back(&tree);
    return builder().build(pointers);
  }

  // Each tree holds what can be hit once, in the tightest boxes, and has the host's leaves.
  void expect_right(const std::vector<TreeContents>& trees) {
    const std::vector<WideTree> built = build(trees).value_or(std::vector<WideTree>{});
    ASSERT_EQ(built.size(), trees.size());
    std::vector<DeviceBuilder::Ordered> ordered;
    Bulk<kernel::LeafTriangle> expected;
    for (size_t i = 0; i < trees.size(); ++i) {
      WideTree fitted = built[i];
      ASSERT_TRUE(refit(fitted, references_to(trees[i]))) << "tree " << i;
      EXPECT_TRUE(same_bytes(fitted.nodes, built[i].nodes)) << "tree " << i;
      std::ranges::sort(fitted.leaves);
      EXPECT_EQ(std::ranges::adjacent_find(fitted.leaves), fitted.leaves.end()) << "tree " << i;

      const size_t first = expected.size();
      ordered.push_back({&trees[i], built[i].leaves, uint32_t(first)});
      expected.resize(first + leaf_count(trees[i]));
      write_leaves(trees[i], built[i].leaves, 0, std::span(expected).subspan(first));
    }
    Buffer buffer(*device, "a test");
    builder().write_leaves(ordered, buffer.reserve<kernel::LeafTriangle>(expected.size()));
    Bulk<kernel::LeafTriangle> written(expected.size());
    device->open_stream()->read(written.data(), buffer.as<void>(), std::span(written).size_bytes());
    EXPECT_TRUE(same_bytes(written, expected));
  }

  std::unique_ptr<Device> device;
  std::stop_source stop_source;

 private:
  std::mt19937 random_{3};
  std::stop_token stop_ = stop_source.get_token();
  geometry::InstanceTable scene_;
  std::vector<kernel::Vertex> vertices_;
  std::vector<kernel::Primitive> records_;
  std::optional<Buffer> vertex_buffer_, record_buffer_;
};

INSTANTIATE_TEST_SUITE_P(, DeviceBuilds, testing::Values("cpu", "cuda"),
                         [](const auto& info) { return info.param; });

TEST_P(DeviceBuilds, TreesOfEverySizeAtOnce) {
  std::vector<TreeContents> trees;
  for (size_t count = 1; count < 80; ++count) trees.push_back(add(soup(count, 0.3f)));
  for (const size_t count : {40000, 0, 255, 256, 257, 1}) trees.push_back(add(soup(count)));
  expect_right(trees);
}

TEST_P(DeviceBuilds, MergedInstances) {
  const TreeContents small = add(soup(7)), large = add(soup(900));
  TreeContents merged;
  for (uint32_t i = 0; i < 40; ++i) {
    const auto vec3 = [&](float size) { return std::bit_cast<scene::Vec3>(point(size)); };
    merged.parts.push_back({(i % 3 == 0 ? large : small).parts[0].primitives, i,
                            scene::compose(vec3(9), vec3(6), vec3(2)), kernel::kCameraRay});
  }
  expect_right({small, merged, large});
}

TEST_P(DeviceBuilds, CopiesOfOneTriangleAndSizesThatDouble) {
  Primitives mesh;
  for (int i = 0; i < 5000; ++i) add_triangle(mesh, {-1, -1, 0}, {1, -1, 0}, {0, 1, 0});
  const TreeContents copies = add(mesh);
  for (int power = -6; power < 45; ++power) {
    const float size = std::ldexp(1.0f, power);
    add_triangle(mesh, {size, 0, size}, {2 * size, 0, size}, {size, size, size});
  }
  expect_right({copies, add(mesh)});
}

TEST_P(DeviceBuilds, WithoutWhatCannotBeHit) {
  Primitives broken, mixed = soup(100);
  for (Primitives* mesh : {&broken, &mixed}) {
    add_triangle(*mesh, {}, {}, {});
    add_triangle(*mesh, {0, 0, 0}, {0.1f, 0.3f, 0.7f}, {0.2f, 0.6f, 1.4f});
    add_triangle(*mesh, {std::nanf(""), 0, 0}, {1, 0, 0}, {0, 1, 0});
    add_triangle(*mesh, {}, {1e30f, 0, 0}, {0, 1, 0});
  }
  const std::vector<TreeContents> trees = {add(broken), add(mixed)};
  expect_right(trees);
  const std::vector<WideTree> built = build(trees).value_or(std::vector<WideTree>(2));
  EXPECT_EQ(built[0].leaves.size(), 0);
  EXPECT_EQ(built[1].leaves.size(), 100);
}

TEST_P(DeviceBuilds, CurvesAndPoints) {
  Primitives mesh = soup(3000);
  for (kernel::Vertex& vertex : mesh.vertices) vertex.radius = number() / 100;
  for (uint32_t i = 0; i < mesh.records.size(); ++i) {
    kernel::Primitive::Corners& corners = mesh.records[i].corners;
    corners.label = kernel::PrimitiveLabel::of(PrimitiveKind(1 + i % 5), i % 3);
    if (is_sphere(corners.label.kind())) corners.b = corners.a;
  }
  expect_right({add(mesh)});
}

TEST_P(DeviceBuilds, AroundEveryStateOfAMovingMesh) {
  Primitives mesh = soup(3 * 500);
  mesh.states = 3;
  expect_right({add(soup(10)), add(mesh), add(soup(50))});
}

TEST_P(DeviceBuilds, TheSameTreeEveryTime) {
  const std::vector<TreeContents> trees = {add(soup(30000))};
  const auto first = build(trees), second = build(trees);
  ASSERT_TRUE(first && second);
  EXPECT_TRUE(same_bytes(first->at(0).nodes, second->at(0).nodes));
}

TEST_P(DeviceBuilds, ATreeAsTightAsTheHosts) {
  const TreeContents contents = add(soup(50000, 0.004f));
  const Bulk<Reference> references = references_to(contents);
  WideTree on_host = build_triangle_tree(references, {});
  WideTree on_device = build({contents}).value_or(std::vector{on_host, on_host}).back();
  EXPECT_FALSE(same_bytes(on_device.nodes, on_host.nodes));
  EXPECT_LT(refit(on_device, references).value_or(1e9),
            1.02 * refit(on_host, references).value_or(0));
}

TEST_P(DeviceBuilds, NothingWhereMemoryIsShort) {
  const TreeContents contents = add(soup(20000));
  builder();
  const uint64_t used = device->used_bytes();
  device->memory().set_limit(used + (1 << 20));
  EXPECT_FALSE(build({contents}));
  EXPECT_EQ(device->used_bytes(), used);
}

TEST_P(DeviceBuilds, NothingOnceCancelled) {
  const TreeContents contents = add(soup(1000));
  stop_source.request_stop();
  EXPECT_THROW(build({contents}), Error);
}

}  // namespace
}  // namespace kiln::accel
