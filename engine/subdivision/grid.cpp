#include "engine/subdivision/grid.h"

#include <numeric>

#include "engine/base/tasks.h"

namespace kiln::subdivision {
namespace {

using Corners = std::span<const uint32_t>;

constexpr size_t kGridsInTask = 512;

std::array<Corners, 4> sides_of(const Layout& layout, const Grid& grid) {
  std::array<Corners, 4> sides;
  const uint32_t* next = layout.rims.data() + grid.first_rim;
  for (size_t k = 0; k < 4; ++k) {
    sides[k] = {next, grid.segments[k] + 1};
    next += sides[k].size();
  }
  return sides;
}

// A row or a column of a grid's inner corners.
struct Run {
  uint32_t first, step, count;
  uint32_t operator[](size_t i) const { return first + i * step; }
  size_t size() const { return count; }
};

class GridDicer {
 public:
  GridDicer(const Layout& layout, std::span<const scene::Vec3> positions, scene::Index3* out)
      : layout_(layout), positions_(positions), out_(out) {}

  void dice(const Grid& grid) {
    const auto [bottom, top, left, right] = sides_of(layout_, grid);
    if (grid.rows < 2) return stitch(bottom, top);
    if (grid.columns < 2) return stitch(right, left);
    const uint32_t first = grid.first_inner, width = grid.columns - 1, height = grid.rows - 1;
    for (uint32_t y = 0; y + 1 < height; ++y) {
      for (uint32_t x = 0; x + 1 < width; ++x) {
        const uint32_t at = first + y * width + x;
        *out_++ = {at, at + 1, at + width + 1};
        *out_++ = {at, at + width + 1, at + width};
      }
    }
    stitch(bottom, Run{first, 1, width});
    stitch(right, Run{first + width - 1, width, height});
    stitch(Run{first + (height - 1) * width, 1, width}, top);
    stitch(Run{first, width, height}, left);
  }

 private:
  // Fills the band between two lines that run the same way, always across the shorter diagonal.
  void stitch(const auto& on_right, const auto& on_left) {
    for (size_t r = 0, l = 0; r + l + 2 < on_right.size() + on_left.size();) {
      const uint32_t from_right = on_right[r], from_left = on_left[l];
      const bool goes_right = l + 1 == on_left.size() ||
                              (r + 1 < on_right.size() &&
                               gap(from_left, on_right[r + 1]) < gap(from_right, on_left[l + 1]));
      *out_++ = {from_left, from_right, goes_right ? on_right[++r] : on_left[++l]};
    }
  }

  float gap(uint32_t corner, uint32_t other) const {
    return length_squared(to_kernel(positions_[layout_.corner_vertices[corner]]) -
                          to_kernel(positions_[layout_.corner_vertices[other]]));
  }

  const Layout& layout_;
  std::span<const scene::Vec3> positions_;
  scene::Index3* out_;
};

}  // namespace

uint32_t Grid::triangle_count() const {
  if (rows < 2) return segments[kBottom] + segments[kTop];
  if (columns < 2) return segments[kLeft] + segments[kRight];
  return 2 * inner_count() + std::reduce(segments.begin(), segments.end()) - 2;
}

void add_inner_points(Layout& layout) {
  const size_t rim_corners = layout.sites.size(), rim_vertices = layout.vertex_corners.size();
  uint32_t corners = rim_corners, triangles = 0;
  for (Grid& grid : layout.grids) {
    grid.first_inner = std::exchange(corners, corners + grid.inner_count());
    grid.first_triangle = std::exchange(triangles, triangles + grid.triangle_count());
  }
  layout.sites.resize(corners);
  layout.corner_vertices.resize(corners);
  layout.vertex_corners.resize(rim_vertices + corners - rim_corners);
  const std::span inner_vertices = std::span(layout.corner_vertices).subspan(rim_corners),
                  inner_corners = std::span(layout.vertex_corners).subspan(rim_vertices);
  std::iota(inner_vertices.begin(), inner_vertices.end(), rim_vertices);
  std::iota(inner_corners.begin(), inner_corners.end(), rim_corners);

  parallel_for_each(layout.grids.size(), kGridsInTask, [&](size_t index) {
    const Grid& grid = layout.grids[index];
    const std::array<Corners, 4> sides = sides_of(layout, grid);
    const uint32_t patch = layout.sites[sides[Grid::kLeft][0]].patch;
    const auto along = [&](Corners side, float share) {
      return mix(layout.sites[side.front()].uv, layout.sites[side.back()].uv, share);
    };
    Site* next = layout.sites.data() + grid.first_inner;
    for (uint32_t y = 1; y < grid.rows; ++y) {
      const float v = float(y) / float(grid.rows);
      const kernel::float2 left = along(sides[Grid::kLeft], v),
                           right = along(sides[Grid::kRight], v);
      for (uint32_t x = 1; x < grid.columns; ++x)
        *next++ = {patch, mix(left, right, float(x) / float(grid.columns))};
    }
  });
}

Triangles triangles_of(const Layout& layout, std::span<const scene::Vec3> positions) {
  const Grid& last = layout.grids.back();
  const size_t count = last.first_triangle + last.triangle_count();
  Triangles made = {std::vector<scene::Index3>(count), std::vector<uint32_t>(count)};
  parallel_for_each(layout.grids.size(), kGridsInTask, [&](size_t index) {
    const Grid& grid = layout.grids[index];
    GridDicer(layout, positions, made.corners.data() + grid.first_triangle).dice(grid);
    std::fill_n(made.faces.begin() + grid.first_triangle, grid.triangle_count(), grid.face);
  });
  return made;
}

}  // namespace kiln::subdivision
