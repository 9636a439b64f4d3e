// Fisher, Fatahalian, Boulos, Akeley, Mark and Hanrahan, "DiagSplit: Parallel, Crack-free, Adaptive
// Tessellation for Micropolygon Rendering", 2009. Its constants are those of Cycles, so that the
// vertices fall where Cycles' do, and displacement looks the same.

#include "engine/subdivision/ruler.h"

#include <cmath>

#include "engine/geometry/dicing.h"

namespace kiln::subdivision {
namespace {

using kernel::float3;

constexpr float kMostEvenSegments = 8;

struct Point {
  float at;
  float3 position;  // In the dicing space.
};

struct Line {
  const Field& positions;
  const geometry::Dicing& dicing;
  Site from, to;
  float most_segments;
  std::vector<Mark> marks = {};

  Point point(float at) const {
    const Sample sample = positions({from.patch, mix(from.uv, to.uv, at)});
    return {at, transform_point(to_kernel(dicing.space), xyz(sample.value))};
  }

  void divide(const Point& start, const Point& end, uint8_t depth, float least) {
    const Point middle = point((start.at + end.at) / 2);
    const float first = geometry::wanted_segments(dicing, start.position, middle.position),
                second = geometry::wanted_segments(dicing, middle.position, end.position);
    const float most = std::floor(most_segments * (end.at - start.at));
    const float wanted = std::ceil(2 * std::fmax(first, second));
    const float count = std::fmax(std::fmin(wanted, most), least);
    const bool is_uneven = most >= 2 && wanted - std::ceil(first + second) > 1;
    if (is_uneven || count > kMostEvenSegments) {
      divide(start, middle, depth + 1, 1);
      marks.push_back({middle.at, depth});
      divide(middle, end, depth + 1, 1);
      return;
    }
    for (uint32_t i = 1; i < uint32_t(count); ++i)
      marks.push_back({std::lerp(start.at, end.at, float(i) / count), Mark::kEven});
  }
};

}  // namespace

std::vector<Mark> Ruler::marks(const Site& from, const Site& to, uint32_t least_segments) const {
  const kernel::float2 step = to.uv - from.uv;
  // The patches of other faces span only half an edge.
  const float edges =
      std::hypot(step.x, step.y) / (cage_.face_of(from.patch).is_quad() ? 1.f : 2.f);
  Line line = {positions_, dicing_, from, to, std::ldexp(edges, int(dicing_.levels))};
  line.divide(line.point(0), line.point(1), 1, float(least_segments));
  return std::move(line.marks);
}

}  // namespace kiln::subdivision
