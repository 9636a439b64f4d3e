#pragma once

#include <stop_token>
#include <string>

#include "engine/subdivision/grid.h"
#include "engine/subdivision/ruler.h"

namespace kiln::subdivision {

// Splits each face into grids of at least `least_cells` columns and rows. The layout lacks their
// inner points. Throws, with the mesh's name, if they would have too many triangles.
Layout split_into_grids(const Cage& cage, const Ruler& ruler, uint32_t least_cells,
                        const std::string& name, const std::stop_token& stop);

}  // namespace kiln::subdivision
