#include "engine/voxels/reader.h"

#include <gmock/gmock.h>

namespace kiln::voxels {
namespace {

using testing::ElementsAre;

// The file has a grid of each of OpenVDB's types, named for it, with the one voxel (0, 0, 1).
std::vector<float> voxel_of(const std::string& type) {
  geometry::Volume volume;
  volume.path = KILN_GRID_FILE;
  const Grid grid = read_grids(volume, {type}, {}).at(0);
  const auto values = grid.cubes.at({}).span().subspan(grid.components, grid.components);
  return {values.begin(), values.end()};
}

TEST(Grids, OfEveryScalarTypeAreRead) {
  for (const char* type : {"float", "double", "int32", "int64"})
    EXPECT_THAT(voxel_of(type), ElementsAre(2)) << type;
  for (const char* type : {"bool", "mask"}) EXPECT_THAT(voxel_of(type), ElementsAre(1)) << type;
}

// The last holds (0.5, 1, 1.5) with an alpha of 0.5.
TEST(Grids, OfEveryVectorTypeAreRead) {
  for (const char* type : {"vec3f", "vec3d", "vec3i", "vec4f"})
    EXPECT_THAT(voxel_of(type), ElementsAre(1, 2, 3)) << type;
}

}  // namespace
}  // namespace kiln::voxels
