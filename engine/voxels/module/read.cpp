#include <openvdb/io/File.h>
#include <openvdb/io/Stream.h>
#include <openvdb/openvdb.h>
#include <openvdb/tree/LeafManager.h>

#include <iostream>
#include <sstream>
#include <stdexcept>

#include "engine/voxels/module/api.h"

namespace {

using Vec4Grid = openvdb::Grid<openvdb::tree::Tree4<openvdb::Vec4f, 5, 4, 3>::Type>;
using Readable =
    openvdb::TypeList<openvdb::FloatGrid, openvdb::DoubleGrid, openvdb::Int32Grid,
                      openvdb::Int64Grid, openvdb::BoolGrid, openvdb::MaskGrid, openvdb::Vec3SGrid,
                      openvdb::Vec3DGrid, openvdb::Vec3IGrid, Vec4Grid>;

template <typename Value>
constexpr int kComponents = std::min(openvdb::ValueTraits<Value>::Size, 3);

template <typename Value>
void append(std::vector<float>& values, const Value& value) {
  if constexpr (kComponents<Value> == 1) {
    values.push_back(float(value));
  } else {
    // Four numbers are a colour that has been multiplied by its alpha.
    float scale = 1;
    if constexpr (Value::size == 4) scale = value[3] > 1e-6f ? 1 / value[3] : 1;
    for (int i = 0; i < 3; ++i) values.push_back(float(value[i]) * scale);
  }
}

template <typename Grid>
void send(const Grid& grid, const KilnVoxelSink& sink) {
  if (!grid.transform().isLinear())
    throw std::runtime_error("its grid \"" + grid.getName() + "\" is shaped like a frustum");
  const openvdb::Mat4d matrix = grid.transform().baseMap()->getAffineMap()->getMat4();
  float to_object[12];
  for (int i = 0; i < 12; ++i) to_object[i] = float(matrix(i % 4, i / 4));
  std::vector<float> values;
  append(values, grid.background());
  sink.begin_grid(sink.user, grid.getName().c_str(), kComponents<typename Grid::ValueType>,
                  to_object, values.data());
  values.clear();

  const auto flush = [&](const openvdb::Coord& corner, int size) {
    const bool goes_on = sink.add_cube(sink.user, corner.asPointer(), size, values.data());
    values.clear();
    return goes_on;
  };
  using Leaf = typename Grid::TreeType::LeafNodeType;
  auto tile = grid.cbeginValueOn();
  tile.setMaxDepth(tile.getLeafDepth() - 1);
  for (; tile; ++tile) {
    const int size = tile.getBoundingBox().dim().x();
    for (unsigned i = 0; i < (size == Leaf::DIM ? Leaf::SIZE : 1); ++i) append(values, *tile);
    if (!flush(tile.getCoord(), size)) return;
  }
  // A leaf is decompressed when it is first read.
  openvdb::tree::LeafManager<const typename Grid::TreeType> leaves(grid.tree());
  leaves.foreach ([](const Leaf& leaf, size_t) { leaf.getValue(0); });
  for (size_t index = 0; index < leaves.leafCount(); ++index) {
    const Leaf& leaf = leaves.leaf(index);
    if constexpr (std::is_same_v<Grid, openvdb::FloatGrid>) {
      values.assign(leaf.buffer().data(), leaf.buffer().data() + Leaf::SIZE);
    } else {
      for (unsigned i = 0; i < Leaf::SIZE; ++i) append(values, leaf.getValue(i));
    }
    if (!flush(leaf.origin(), Leaf::DIM)) return;
  }
}

void send_any(const openvdb::GridBase& grid, const KilnVoxelSink& sink) {
  if (!grid.apply<Readable>([&](const auto& typed) { send(typed, sink); })) {
    throw std::runtime_error("its grid \"" + grid.getName() + "\" holds values of the type " +
                             grid.valueType());
  }
}

// OpenVDB prints a warning for each newer file, which farm managers take for a failure.
class Silence {
 public:
  Silence() { std::cout.setstate(std::ios::failbit); }
  Silence(const Silence&) = delete;
  Silence& operator=(const Silence&) = delete;
  ~Silence() { std::cout.clear(); }
};

}  // namespace

void kiln_read_voxels_2(const char* path, const void* contents, size_t size,
                        const KilnVoxelSink* sink) try {
  const Silence silence;
  openvdb::initialize();
  if (!Vec4Grid::isRegistered()) Vec4Grid::registerGrid();
  if (contents != nullptr) {
    std::istringstream bytes(std::string(static_cast<const char*>(contents), size));
    const openvdb::GridPtrVecPtr grids = openvdb::io::Stream(bytes, false).getGrids();
    for (const openvdb::GridBase::Ptr& grid : *grids) {
      if (sink->wants_grid(sink->user, grid->getName().c_str())) send_any(*grid, *sink);
    }
    return;
  }
  openvdb::io::File file(path);
  file.setCopyMaxBytes(0);
  file.open(true);
  for (auto name = file.beginName(); name != file.endName(); ++name) {
    if (sink->wants_grid(sink->user, name.gridName().c_str()))
      send_any(*file.readGrid(name.gridName()), *sink);
  }
} catch (const std::exception& error) {
  sink->fail(sink->user, error.what());
}
