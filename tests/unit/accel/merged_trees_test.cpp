#include "engine/accel/merged_trees.h"

#include <gtest/gtest.h>

namespace kiln::accel {
namespace {

// Ten instances of a hundred triangles.
TreeContents ten_parts() {
  geometry::Primitives mesh;
  mesh.records.resize(100, {});
  const auto shared = share(std::move(mesh));
  TreeContents contents;
  for (uint32_t instance = 0; instance < 10; ++instance)
    contents.parts.push_back({shared, instance});
  return contents;
}

TreeContents moved(TreeContents contents, std::initializer_list<size_t> parts) {
  for (const size_t part : parts) contents.parts[part].to_world[3] += 1;
  return contents;
}

TEST(MergedTrees, WhatStandsStillKeepsItsTreeFromFrameToFrame) {
  const TreeContents first = ten_parts();
  const TreeContents second = moved(first, {2, 7});
  const std::vector<TreeContents> trees = divide_merged(second, &first, 1000);
  ASSERT_EQ(trees.size(), 2);
  EXPECT_EQ(trees[0].parts.size(), 8);
  EXPECT_EQ(trees[1].parts, (std::vector{second.parts[2], second.parts[7]}));
  // One of the two stops, and stays where it is.
  const std::vector<TreeContents> next = divide_merged(moved(second, {7}), trees.data(), 1000);
  ASSERT_EQ(next.size(), 2);
  EXPECT_EQ(next[0], trees[0]);
}

TEST(MergedTrees, ThereIsOneTreeWhereTwoWouldGainLittle) {
  const TreeContents first = ten_parts();
  const auto expect_one = [](const TreeContents& now, const TreeContents* last, double paths) {
    EXPECT_EQ(divide_merged(now, last, paths), std::vector{now});
  };
  expect_one(first, nullptr, 1000);
  expect_one(first, &first, 1000);
  expect_one(moved(first, {0, 1, 2, 3, 4, 5}), &first, 1000);
  expect_one(moved(first, {2}), &first, 1e6);
}

}  // namespace
}  // namespace kiln::accel
