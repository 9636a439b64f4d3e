#include "engine/voxels/majorants.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <ranges>
#include <vector>

#include "engine/base/bulk.h"
#include "engine/base/tasks.h"

namespace kiln::voxels {
namespace {

using kernel::Coarse;
using kernel::float3;
using kernel::MajorantCell;
using kernel::MajorantGrid;

constexpr uint32_t kLongestSide = 1024;
// The probes miss the extremes, by more where they differ more.
constexpr float kMarginOfRange = 0.2f, kLeastMargin = 0.01f;
// A step from cell to cell costs about this share of a run of the volume's program.
constexpr float kStepCost = 0.15f;

MajorantGrid grid_of(float3 low, float3 extent, float3 sides) {
  const float3 scale = sides / extent;
  return {scale, 0, -low * scale, {}, {uint32_t(sides.x), uint32_t(sides.y), uint32_t(sides.z)}};
}

// For each exponent of emission, the looks that a cell deserves, so that a ray through the glow
// takes about two. They follow the square root of the emission, as faint parts show too.
std::array<float, 256> glows_of(std::span<const kernel::ProbedCorner> corners) {
  std::array<double, 256> counts = {};
  for (const kernel::ProbedCorner& corner : corners) {
    if (corner.emission_exponent != 0) ++counts[corner.emission_exponent];
  }
  const auto root_of = [](size_t exponent) { return std::exp2((double(exponent) - 127) / 2); };
  double sum = 0, squares = 0;
  for (size_t exponent = 1; exponent < counts.size(); ++exponent) {
    sum += counts[exponent] * root_of(exponent);
    squares += counts[exponent] * root_of(exponent) * root_of(exponent);
  }
  std::array<float, 256> glows = {};
  for (size_t exponent = 1; sum > 0 && exponent < glows.size(); ++exponent) {
    const double typical = squares / sum, width = std::cbrt(sum / typical);
    glows[exponent] = float(std::clamp(2 * root_of(exponent) / (typical * width), 1e-6, 4.0));
  }
  return glows;
}

// Probes can miss a thin sheet at one corner, but seldom at all those around it. So each corner
// gets a sixth of what its neighbours found, which makes such a miss only a little noisy.
Bulk<kernel::ProbedCorner> spilled(const ProbedVolume& volume) {
  constexpr uint32_t kSixthInCodes = 40, kSixthInExponents = 3;
  const std::span<const kernel::ProbedCorner> corners = volume.corners;
  const size_t width = volume.grid.size[0] + 1, height = volume.grid.size[1] + 1;
  const size_t depth = volume.grid.size[2] + 1;
  const auto around = [](size_t index, size_t count) {
    return std::views::iota(std::max<size_t>(index, 1) - 1, std::min(index + 2, count));
  };
  Bulk<kernel::ProbedCorner> all(corners.size());
  parallel_for_each(depth, 1 + (1 << 15) / (width * height), [&](size_t z) {
    std::vector<uint32_t> mosts(width), emissions(width);
    for (size_t y = 0; y < height; ++y) {
      std::ranges::fill(mosts, kSixthInCodes);
      std::ranges::fill(emissions, kSixthInExponents);
      for (const size_t layer : around(z, depth)) {
        for (const size_t row : around(y, height)) {
          const kernel::ProbedCorner* others = &corners[(layer * height + row) * width];
          for (size_t x = 0; x < width; ++x) {
            mosts[x] = std::max<uint32_t>(mosts[x], others[x].most);
            emissions[x] = std::max<uint32_t>(emissions[x], others[x].emission_exponent);
          }
        }
      }
      for (size_t x = 0, index = (z * height + y) * width; x < width; ++x, ++index) {
        uint32_t most = corners[index].most, emission = corners[index].emission_exponent;
        for (const size_t column : around(x, width)) {
          most = std::max(most, mosts[column] - kSixthInCodes);
          emission = std::max(emission, emissions[column] - kSixthInExponents);
        }
        all[index] = {corners[index].least, most, emission};
      }
    }
  });
  return all;
}

// Merges blocks of cells from the smallest up, while that adds few looks.
class Merger {
 public:
  Merger(const ProbedVolume& volume, std::span<MajorantCell> cells)
      : volume_(volume),
        size_(volume.grid.size),
        cells_(cells),
        corners_(spilled(volume)),
        glows_(glows_of(volume.corners)) {}

  MajorantCell run() const {
    const uint32_t levels = std::bit_width(std::max({size_[0], size_[1], size_[2]}) - 1);
    const Summary all = summarize({0, 0, 0, levels});
    if (all.is_merged) fill({0, 0, 0, levels}, all);
    return MajorantCell::of(0, all.most, all.glow, 0);
  }

 private:
  struct Block {
    uint32_t x, y, z, level;  // Its first cell.

    Block child(uint32_t octant) const {
      const uint32_t half = 1U << (level - 1);
      return {x + (octant & 1) * half, y + (octant >> 1 & 1) * half, z + (octant >> 2) * half,
              level - 1};
    }
  };

  struct Summary {
    float least = kernel::kLargest, most = 0, glow = 0;
    float cells = 0;
    float range_sum = 0, glow_sum = 0;  // Over its cells.
    bool is_merged = true;
  };

  Summary cell_at(const Block& at) const {
    uint32_t least = Coarse::kMask, most = 0, emission = 0;
    for (uint32_t i = 0; i < 8; ++i) {
      const size_t row = size_t{at.z + (i >> 2)} * (size_[1] + 1) + at.y + (i >> 1 & 1);
      const kernel::ProbedCorner corner = corners_[row * (size_[0] + 1) + at.x + (i & 1)];
      least = std::min<uint32_t>(least, corner.least);
      most = std::max<uint32_t>(most, corner.most);
      emission = std::max<uint32_t>(emission, corner.emission_exponent);
    }
    const float low = Coarse::value(least), high = Coarse::value(most);
    const float margin = (high - low) * kMarginOfRange + high * kLeastMargin;
    Summary cell = {std::max(low - margin, 0.0f), high + margin, glows_[emission], 1};
    cell.range_sum = cell.most - cell.least;
    cell.glow_sum = cell.glow;
    return cell;
  }

  float length_of(const Block& block) const {
    const MajorantGrid& grid = volume_.grid;
    const float3 first = {float(block.x), float(block.y), float(block.z)};
    const float3 last = min(first + kernel::splat(float(1U << block.level)), grid.extent());
    return largest(volume_.scale * (grid.position_of(last, volume_.is_world) -
                                    grid.position_of(first, volume_.is_world)));
  }

  // The cells of a block that is merged are left for its parent to fill.
  Summary summarize(const Block& block) const {
    if (block.x >= size_[0] || block.y >= size_[1] || block.z >= size_[2]) return {};
    if (block.level == 0) return cell_at(block);
    std::array<Summary, 8> parts;
    const auto summarize_child = [&](size_t i) { parts[i] = summarize(block.child(i)); };
    if (block.level > 5) {
      parallel_for_each(parts.size(), 1, summarize_child);
    } else {
      for (size_t i = 0; i < parts.size(); ++i) summarize_child(i);
    }
    Summary all;
    for (const Summary& part : parts) {
      all = {std::min(all.least, part.least), std::max(all.most, part.most),
             std::max(all.glow, part.glow),   all.cells + part.cells,
             all.range_sum + part.range_sum,  all.glow_sum + part.glow_sum,
             all.is_merged && part.is_merged};
    }
    const float added = (all.most - all.least - all.range_sum / all.cells) * length_of(block) +
                        (all.glow - all.glow_sum / all.cells) * float(1U << block.level);
    all.is_merged &= added < kStepCost && block.level < MajorantCell::kMostLevels;
    for (uint32_t i = 0; i < parts.size() && !all.is_merged; ++i) {
      if (parts[i].is_merged && parts[i].cells > 0) fill(block.child(i), parts[i]);
    }
    return all;
  }

  void fill(const Block& block, const Summary& summary) const {
    const MajorantCell cell =
        MajorantCell::of(summary.least, summary.most, summary.glow, block.level);
    const uint32_t side = 1U << block.level;
    for (size_t z = block.z; z < std::min(block.z + side, size_[2]); ++z) {
      for (size_t y = block.y; y < std::min(block.y + side, size_[1]); ++y) {
        std::fill_n(&cells_[(z * size_[1] + y) * size_[0] + block.x],
                    std::min(side, size_[0] - block.x), cell);
      }
    }
  }

  const ProbedVolume& volume_;
  std::span<const uint32_t, 3> size_;
  std::span<MajorantCell> cells_;
  Bulk<kernel::ProbedCorner> corners_;
  std::array<float, 256> glows_;
};

}  // namespace

MajorantGrid grid_around(float3 low, float3 high, float3 scale, size_t cells) {
  // Rays start on the box's faces, and must be found inside it.
  const float3 padding =
      (high - low) * 0.002f + kernel::splat(std::max(largest(high - low) * 1e-4f, 1e-12f));
  const float3 extent = high - low + padding * 2;
  const float3 stretched = extent * scale;
  const float3 shares = is_finite(stretched) && largest(stretched) > 0
                            ? stretched / largest(stretched)
                            : kernel::splat(1);
  const auto sides_for = [&](uint32_t longest) {
    return max(floor(shares * float(longest)), kernel::splat(1));
  };
  uint32_t longest = 1;
  for (uint32_t step = kLongestSide / 2; step > 0; step /= 2) {
    const float3 sides = sides_for(longest + step);
    if (double(sides.x) * sides.y * sides.z <= double(cells)) longest += step;
  }
  return grid_of(low - padding, extent, sides_for(longest));
}

MajorantGrid world_grid(size_t cells) {
  const float3 half = kernel::splat(MajorantGrid::kWorldOctaves);
  return grid_of(-half, half * 2, kernel::splat(std::floor(std::cbrt(float(cells) + 0.5f))));
}

size_t cell_count(const MajorantGrid& grid) {
  return size_t{grid.size[0]} * grid.size[1] * grid.size[2];
}

size_t corner_count(const MajorantGrid& grid) {
  return size_t{grid.size[0] + 1} * (grid.size[1] + 1) * (grid.size[2] + 1);
}

MajorantCell find_majorants(const ProbedVolume& volume, std::span<MajorantCell> cells) {
  return Merger(volume, cells).run();
}

}  // namespace kiln::voxels
