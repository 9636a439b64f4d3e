#pragma once

#include "engine/geometry/triangles.h"

namespace kiln::geometry {

// A mesh's points or curves as kernel::Piece records, with one equal run for each of its states.
// Curves are cut into straight pieces: enough to follow them, and more where a long slanted piece
// would leave its box nearly empty. Throws if that makes more than `limit`.
Triangles gather_pieces(const scene::Mesh& mesh, size_t limit);

}  // namespace kiln::geometry
