#include "engine/prepare/majorant_store.h"

#include <algorithm>
#include <bit>

#include "engine/base/error.h"
#include "engine/base/tasks.h"
#include "engine/geometry/kernel_types.h"
#include "engine/voxels/majorants.h"

namespace kiln {
namespace {

using kernel::float3;

constexpr size_t kFewestCells = 1 << 16, kMostCells = 1 << 22;
constexpr size_t kFewestForOne = 512;

bool varies(const ShadedVolume& volume) {
  return (volume.material->record.programs.flags & kernel::kVolumeVaries) != 0 ||
         (volume.details.value.option_flags & kernel::kVoxels) != 0;
}

float3 scale_of(const ShadedVolume& volume) {
  if (!volume.object || (volume.details.value.option_flags & kernel::kDensityInObject) != 0)
    return kernel::splat(1);
  const kernel::Transform to_world = to_kernel(volume.object->transforms[0]);
  const auto squared = [](const kernel::Transform::Row& row) { return row.axis * row.axis; };
  return safe_sqrt(squared(to_world.x) + squared(to_world.y) + squared(to_world.z));
}

kernel::ProbedGrid grid_for(const ShadedVolume& volume, size_t cells, size_t first_corner) {
  const ShadedVolume::Details& details = volume.details.value;
  return {.grid = volume.object ? voxels::grid_around(details.bounds.low, details.bounds.high,
                                                      scale_of(volume), cells)
                                : voxels::world_grid(cells),
          .first_corner = uint32_t(first_corner),
          .first_instance = details.first_instance,
          .instance_count = volume.object ? uint32_t(volume.object->transforms.size()) : 1,
          .material = details.material};
}

Bulk<kernel::ProbedCorner> probe(Device& device, const kernel::SceneView& view,
                                 const std::vector<kernel::ProbedGrid>& grids, size_t count,
                                 const std::stop_token& stop) {
  constexpr const char* kPurpose = "probing volumes";
  Buffer grid_buffer(device, kPurpose), results(device, kPurpose), counters(device, kPurpose);
  kernel::Launch launch = {};
  launch.scene = view;
  launch.task = kernel::Task::VolumeProbes;
  launch.queues.counters = counters.reserve<kernel::Counters>(1);
  launch.probes = {grid_buffer.upload(grids), results.reserve<kernel::ProbedCorner>(count),
                   uint32_t(grids.size()), 0, 0};

  Bulk<kernel::ProbedCorner> corners(count);
  const size_t step = device.shape().paths_per_stream / 8;  // Each corner has eight probes.
  std::atomic<size_t> next = 0;
  parallel_for_each(device.shape().streams, 1, [&](size_t) {
    const std::unique_ptr<Stream> stream = device.open_stream();
    kernel::Launch own = launch;
    for (size_t first = 0; !stop.stop_requested() && (first = next.fetch_add(step)) < count;) {
      own.probes.first = first;
      own.probes.count = std::min(step, count - first);
      stream->launch(kernel::Stage::shade_side, own, own.probes.count);
      stream->read(&corners[first], own.probes.corners + first,
                   own.probes.count * sizeof(kernel::ProbedCorner));
    }
  });
  throw_if_stopped(stop);
  return corners;
}

}  // namespace

size_t MajorantStore::cells_for(const scene::Settings& settings, bool is_interactive) {
  const size_t pixels = size_t{settings.width} * settings.height;
  return std::clamp(std::bit_floor(is_interactive ? pixels / 4 : pixels * 4), kFewestCells,
                    kMostCells);
}

kernel::MajorantsView MajorantStore::make(const Inputs& in, const std::stop_token& stop) {
  const size_t varying = std::max<size_t>(std::ranges::count_if(in.volumes, varies), 1);
  std::vector<kernel::ProbedGrid> probed;
  size_t cell_count = 0, corner_count = 0;
  for (const ShadedVolume& volume : in.volumes) {
    const size_t cells = varies(volume) ? std::max(in.cells / varying, kFewestForOne) : 1;
    kernel::MajorantGrid& grid = probed.emplace_back(grid_for(volume, cells, corner_count)).grid;
    grid.first_cell = std::exchange(cell_count, cell_count + voxels::cell_count(grid));
    corner_count += voxels::corner_count(grid);
  }
  const Bulk<kernel::ProbedCorner> corners =
      probe(device_, in.view.value, probed, corner_count, stop);

  std::vector<kernel::MajorantGrid> grids(in.volumes.back().grid + 1);
  Bulk<kernel::MajorantCell> cells(cell_count);
  parallel_for_each(probed.size(), 1, [&](size_t i) {
    const ShadedVolume& volume = in.volumes[i];
    kernel::MajorantGrid& grid = grids[volume.grid] = probed[i].grid;
    const kernel::MajorantCell all = voxels::find_majorants(
        {grid, !volume.object, scale_of(volume),
         std::span(corners).subspan(probed[i].first_corner, voxels::corner_count(grid))},
        std::span(cells).subspan(grid.first_cell, voxels::cell_count(grid)));
    if ((volume.details.value.option_flags & kernel::kVoxels) == 0) grid.outside = all;
  });
  return {grids_.upload(grids), cells_.upload(cells)};
}

}  // namespace kiln
