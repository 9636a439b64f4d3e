#include "engine/geometry/instances.h"

#include <gtest/gtest.h>

#include "meshes.h"

namespace kiln::geometry {
namespace {

// Whether each of three meshes of 2,048 triangles is merged. They have 1, 20 and 400 instances.
std::vector<bool> merged_for(double paths) {
  const Shared<Geometry> ring = share(Geometry(torus(32)));
  std::map<scene::Id, StoredGeometry> meshes;
  scene::Items<scene::Object> objects;
  for (const scene::Id count : {1, 20, 400}) {
    meshes[count] = {ring, share(primitives_of(*ring))};
    scene::Object object;
    object.mesh = count;
    object.transforms = std::vector(count, scene::kIdentity);
    objects[count] = share(std::move(object));
  }
  const InstanceTable table =
      spread_instances(objects, meshes,
                       {.material_indices = {{scene::kNoId, 0}},
                        .merges_static = true,
                        .copied_triangles = copied_triangles_worth_merging(paths)});
  std::vector<bool> merged;
  for (const PlacedObject& placed : table.placed)
    merged.push_back((table.instances[placed.first_instance].surface.flags & kernel::kMerged) != 0);
  return merged;
}

TEST(Instances, ManyCopiesAreMergedOnlyForManyPaths) {
  EXPECT_EQ(merged_for(1), (std::vector{true, true, false}));
  EXPECT_EQ(merged_for(512.0 * 512 * 16), (std::vector{true, true, false}));
  EXPECT_EQ(merged_for(1920.0 * 1080 * 16), (std::vector{true, true, true}));
  EXPECT_EQ(copied_triangles_worth_merging(1e15), 1U << 20);
}

}  // namespace
}  // namespace kiln::geometry
