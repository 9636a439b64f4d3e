#pragma once

// A part of a patch that is diced evenly: a grid inside, stitched to a rim that its neighbours
// share.

#include <span>

#include "engine/subdivision/cage.h"

namespace kiln::subdivision {

struct Grid {
  // The bottom and top run along u, and the left and right along v.
  enum Side { kBottom, kTop, kLeft, kRight };

  uint32_t face;                     // The mesh's.
  std::array<uint32_t, 4> segments;  // Of each side. One with none makes the grid a triangle.
  uint32_t columns, rows;            // Of cells.
  // Where it starts in a layout's rims, corners and triangles.
  size_t first_rim;
  uint32_t first_inner = 0, first_triangle = 0;

  bool is_strip() const { return columns < 2 || rows < 2; }
  uint32_t inner_count() const { return is_strip() ? 0 : (columns - 1) * (rows - 1); }
  uint32_t triangle_count() const;
};

// The vertices and corners of a diced surface, and the grids that they are in.
struct Layout {
  std::vector<Grid> grids;
  std::vector<uint32_t> rims;  // For each grid, the corners of each side, with both ends.
  std::vector<Site> sites;     // Of each corner.
  std::vector<uint32_t> corner_vertices;
  std::vector<uint32_t> vertex_corners;  // The first of each vertex.
};

// Appends a corner and a vertex for each point inside the grids.
void add_inner_points(Layout& layout);

struct Triangles {
  std::vector<scene::Index3> corners;
  std::vector<uint32_t> faces;
};
Triangles triangles_of(const Layout& layout, std::span<const scene::Vec3> positions);

}  // namespace kiln::subdivision
