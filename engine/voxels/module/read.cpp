#include <openvdb/io/File.h>
#include <openvdb/io/Stream.h>
#include <openvdb/openvdb.h>
#include <openvdb/tree/LeafManager.h>

#include <cmath>
#include <iostream>
#include <span>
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

float finite_or_zero(float value) { return std::isfinite(value) ? value : 0; }

// Returns the place after it.
template <typename Value>
float* write(float* place, const Value& value) {
  if constexpr (kComponents<Value> == 1) {
    *place++ = finite_or_zero(float(value));
  } else {
    // Four numbers are a colour that has been multiplied by its alpha.
    float scale = 1;
    if constexpr (Value::size == 4) scale = value[3] > 1e-6f ? 1 / value[3] : 1;
    for (int i = 0; i < 3; ++i) *place++ = finite_or_zero(float(value[i]) * scale);
  }
  return place;
}

// A leaf is decompressed when it is first read. Freeing it at once lets the next one reuse its
// memory, which is far quicker than getting new pages.
template <typename Leaf>
void take_values(Leaf& leaf, float* place, bool frees) {
  if constexpr (std::is_same_v<typename Leaf::ValueType, bool>) {
    for (unsigned i = 0; i < Leaf::SIZE; ++i) place = write(place, leaf.getValue(i));
  } else {
    for (const auto& value : std::span(leaf.buffer().data(), Leaf::SIZE))
      place = write(place, value);
    if (frees) typename Leaf::Buffer(openvdb::PartialCreate(), {}).swap(leaf.buffer());
  }
}

template <typename Grid>
void send(Grid& grid, const KilnVoxelSink& sink) {
  if (!grid.transform().isLinear())
    throw std::runtime_error("its grid \"" + grid.getName() + "\" is shaped like a frustum");
  const openvdb::Mat4d matrix = grid.transform().baseMap()->getAffineMap()->getMat4();
  float to_object[12];
  for (int i = 0; i < 12; ++i) to_object[i] = float(matrix(i % 4, i / 4));
  float background[3];
  write(background, grid.background());
  sink.begin_grid(sink.user, grid.getName().c_str(), kComponents<typename Grid::ValueType>,
                  to_object, background);

  using Leaf = typename Grid::TreeType::LeafNodeType;
  auto tile = grid.cbeginValueOn();
  tile.setMaxDepth(tile.getLeafDepth() - 1);
  for (; tile; ++tile) {
    float* place =
        sink.add_cube(sink.user, tile.getCoord().asPointer(), tile.getBoundingBox().dim().x());
    if (place == nullptr) return;
    for (unsigned i = 0; i < Leaf::SIZE; ++i) place = write(place, *tile);
  }
  openvdb::tree::LeafManager<typename Grid::TreeType> leaves(grid.tree());
  std::vector<float*> places(leaves.leafCount());
  for (size_t index = 0; index < places.size(); ++index) {
    places[index] = sink.add_cube(sink.user, leaves.leaf(index).origin().asPointer(), Leaf::DIM);
    if (places[index] == nullptr) return;
  }
  const bool is_shared = !grid.isTreeUnique();  // With another grid of the file.
  leaves.foreach ([&](Leaf& leaf, size_t index) {
    if (!sink.is_cancelled(sink.user)) take_values(leaf, places[index], !is_shared);
  });
}

void send_any(openvdb::GridBase& grid, const KilnVoxelSink& sink) {
  if (!grid.apply<Readable>([&](auto& typed) { send(typed, sink); })) {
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

void kiln_read_voxels_3(const char* path, const void* contents, size_t size,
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
#ifdef OPENVDB_USE_DELAYED_LOADING
  file.setCopyMaxBytes(0);
#endif
  file.open(true);
  for (auto name = file.beginName(); name != file.endName(); ++name) {
    if (sink->wants_grid(sink->user, name.gridName().c_str()))
      send_any(*file.readGrid(name.gridName()), *sink);
  }
} catch (const std::exception& error) {
  sink->fail(sink->user, error.what());
}
