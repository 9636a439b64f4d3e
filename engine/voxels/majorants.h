#pragma once

// Turns what probes found in a textured volume into the cells that rays walk through.

#include <cstdint>
#include <span>

#include "kernel/data/volume.h"

namespace kiln::voxels {

// At most `cells` cells around a box, which are about cubes once it is stretched by `scale`.
kernel::MajorantGrid grid_around(kernel::float3 low, kernel::float3 high, kernel::float3 scale,
                                 size_t cells);
kernel::MajorantGrid world_grid(size_t cells);

size_t cell_count(const kernel::MajorantGrid& grid);
size_t corner_count(const kernel::MajorantGrid& grid);

struct ProbedVolume {
  kernel::MajorantGrid grid;
  bool is_world;
  kernel::float3 scale;  // From its own space to the one that its extinction is given in.
  std::span<const kernel::ProbedCorner> corners;
};

// Fills the cells, and returns one that holds for them all.
kernel::MajorantCell find_majorants(const ProbedVolume& volume,
                                    std::span<kernel::MajorantCell> cells);

}  // namespace kiln::voxels
