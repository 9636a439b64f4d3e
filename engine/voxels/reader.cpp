#include "engine/voxels/reader.h"

#include <algorithm>
#include <filesystem>

#include "engine/base/bulk.h"
#include "engine/base/error.h"
#include "engine/base/install.h"
#include "engine/base/paths.h"
#include "engine/base/shared_library.h"
#include "engine/voxels/module/api.h"
#include "kernel/data/voxels.h"

namespace kiln::voxels {
namespace {

using kernel::kBrickSize;
using ReadFunction = decltype(kiln_read_voxels_3);

constexpr size_t kMaxCubes = size_t{1} << 24;
constexpr size_t kSlabValues = size_t{1} << 23;

ReadFunction* load_module() {
  const std::filesystem::path path = module_file("kiln_voxels");
  if (!is_file(path)) throw Error(ErrorKind::File, "Kiln was built without OpenVDB");
  const SharedLibrary library(path);
  if (!library) throw Error(ErrorKind::File, "OpenVDB cannot be loaded: " + library.why_not());
  ReadFunction* const read = library.find<ReadFunction>("kiln_read_voxels_3");
  if (read == nullptr)
    throw Error(ErrorKind::File, path.string() + " belongs to another version of Kiln");
  return read;
}

struct Collector {
  const std::set<std::string>& names;
  const std::stop_token& stop;
  std::vector<Grid> grids = {};
  std::string failure = {};
  std::shared_ptr<Bulk<float>> slab = {};  // Holds the latest cubes.

  static Collector& of(void* user) { return *static_cast<Collector*>(user); }

  float* add_cube(const int32_t* corner, uint32_t size) try {
    Grid& grid = grids.back();
    const int32_t cells = int32_t(size / kBrickSize);
    if (grid.cubes.size() + size_t(cells) * cells * cells > kMaxCubes) {
      failure = "its grid \"" + grid.name + "\" has more than 8 billion voxels";
      return nullptr;
    }
    const size_t count = size_t{kBrickSize} * kBrickSize * kBrickSize * grid.components;
    if (!slab || slab->size() + count > kSlabValues)
      (slab = std::make_shared<Bulk<float>>())->reserve(kSlabValues);
    slab->resize(slab->size() + count);
    const std::span<float> cube = std::span(*slab).last(count);
    const Array<float> shared(cube, slab);
    for (int32_t i = 0; i < cells * cells * cells; ++i) {
      grid.cubes[{(corner[0] >> 3) + i % cells, (corner[1] >> 3) + i / cells % cells,
                  (corner[2] >> 3) + i / cells / cells}] = shared;
    }
    return stop.stop_requested() ? nullptr : cube.data();
  } catch (const std::bad_alloc&) {
    failure = "the computer is out of memory";
    return nullptr;
  }
};

}  // namespace

std::vector<Grid> read_grids(const geometry::Volume& volume, const std::set<std::string>& names,
                             const std::stop_token& stop) {
  static ReadFunction* const kRead = load_module();
  Collector collector = {names, stop};
  const KilnVoxelSink sink = {
      &collector,
      [](void* user, const char* name) { return Collector::of(user).names.contains(name); },
      [](void* user, const char* name, uint32_t components, const float* to_object,
         const float* background) {
        Grid& grid = Collector::of(user).grids.emplace_back();
        grid.name = name;
        grid.components = components;
        std::copy_n(to_object, grid.to_object.size(), grid.to_object.begin());
        for (size_t i = 0; i < 3; ++i) grid.background[i] = background[i % components];
      },
      [](void* user, const int32_t* corner, uint32_t size) {
        return Collector::of(user).add_cube(corner, size);
      },
      [](void* user) { return Collector::of(user).stop.stop_requested(); },
      [](void* user, const char* cause) { Collector::of(user).failure = cause; }};
  const Array<std::byte>& file = volume.file;
  kRead(path_for_library(volume.path).c_str(), file.empty() ? nullptr : file.data(), file.size(),
        &sink);
  throw_if_stopped(stop);
  if (!collector.failure.empty()) throw Error(ErrorKind::File, collector.failure);
  return std::move(collector.grids);
}

}  // namespace kiln::voxels
