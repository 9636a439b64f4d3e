#include "engine/geometry/curve_segments.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "engine/base/error.h"
#include "engine/base/tasks.h"
#include "engine/geometry/kernel_types.h"
#include "engine/scene/limits.h"
#include "kernel/base/packing.h"

namespace kiln::geometry {
namespace {

using kernel::float3;
using kernel::float4;
using kernel::PrimitiveKind;

constexpr size_t kCurvesInTask = 256;
constexpr uint32_t kMaxChords = 16;
constexpr uint32_t kMaxParts = 4;
constexpr float kOpenDepth = 6;  // How far into a round curve its open end lets one see, in radii.
// Cutting for tighter boxes stops at so many segments, past which the build costs more than it
// saves.
constexpr size_t kAffordableSegments = size_t{1} << 23;

// The control points in one state.
struct Keys {
  std::span<const scene::Vec3> positions;
  std::span<const float> radii;

  Keys(const Curves& curves, size_t state)
      : positions(in_state(curves.positions, curves.motion_positions, state)),
        radii(in_state(curves.radii, curves.motion_radii, state)) {}
};

// From one control point of a curve to the next, as a cubic with the radius in w.
struct Span {
  float4 start, linear, quadratic, cubic, end;

  // A Catmull-Rom spline, whose first and last vertex count twice.
  Span(const Curves& curves, const Keys& state, size_t curve, uint32_t vertex) {
    const auto key = [&](uint32_t i) {
      return with_w(to_kernel(state.positions[i]), state.radii[i]);
    };
    start = key(vertex);
    end = key(vertex + 1);
    linear = end - start;
    quadratic = cubic = {};
    if (curves.shape == Curves::Shape::Linear) return;
    const float4 leaving = (end - key(std::max(vertex, curves.starts[curve] + 1) - 1)) * 0.5f;
    const float4 arriving = (key(std::min(vertex + 2, curves.end(curve) - 1)) - start) * 0.5f;
    cubic = leaving + arriving - linear * 2;
    quadratic = linear - leaving - cubic;
    linear = leaving;
  }

  float4 at(float u) const {
    return u == 1 ? end : start + (linear + (quadratic + cubic * u) * u) * u;
  }
  float3 tangent(float u) const {
    const float3 slope = xyz(linear + (quadratic * 2 + cubic * (3 * u)) * u);
    return normalize_or(slope, normalize_or(xyz(end - start), {0, 0, 1}));
  }
};

// A span is followed by `chords` straight lines, each cut into `parts` segments.
struct Cut {
  uint8_t chords, parts;
  bool kinked = false;  // Tubes would leave gaps, so a joint goes before each.
};

// Whether a chord's end is cut at more of a slant than kMiterReach allows.
bool is_kinked(const Span& span, uint32_t chords) {
  for (uint32_t i = 0; i < chords; ++i) {
    const float from = float(i) / float(chords), to = float(i + 1) / float(chords);
    const float3 chord = xyz(span.at(to) - span.at(from));
    const float least = std::min(dot(chord, span.tangent(from)), dot(chord, span.tangent(to)));
    if (least * kernel::kMiterReach < length(chord)) return true;
  }
  return false;
}

Cut cut_of(const Curves& curves, const Span& span) {
  const float3 extent = abs(xyz(span.end - span.start));
  const float radius = std::max({span.start.w, span.end.w, 1e-30f});
  // Sliding along the chord does not change the shape, but the radius slides with it. So do
  // the attributes, which shows where a strand is thick enough to be seen by itself.
  const float3 axis = normalize_or(xyz(span.end - span.start), {});
  const float taper = fabsf(kernel::safe_divide(span.end.w - span.start.w, length(extent)));
  const float stubbiness = kernel::square(kernel::safe_divide(2 * radius, length(extent)));
  const auto bend = [&](float4 second) {
    const float along = dot(xyz(second), axis);
    return length(xyz(second) - axis * along) +
           fabsf(along) * std::max(taper, std::min(stubbiness, 1.0f)) + fabsf(second.w);
  };
  const float sag = std::max(bend(span.quadratic), bend(span.quadratic + span.cubic * 3)) / 4;
  const bool is_ribbon = curves.shape == Curves::Shape::Ribbons;
  const float tolerance = std::max(radius / 20, is_ribbon ? 0 : length(extent) / 500);
  auto chords =
      uint32_t(kernel::clamp(std::ceil(std::sqrt(sag / tolerance)), 1.0f, float{kMaxChords}));
  if (is_ribbon) chords = std::min(std::bit_ceil(chords), curves.ribbon_segments);
  if (curves.shape == Curves::Shape::Round && is_kinked(span, chords))
    return {uint8_t(chords), 1, true};

  // The box's area over the segment's own is how many rays it tests in vain.
  const float box = extent.x * extent.y + extent.y * extent.z + extent.z * extent.x;
  const float emptiness = box / (float(chords) * radius * length(extent));
  return {uint8_t(chords),
          uint8_t(kernel::clamp(std::sqrt(emptiness) / 2, 1.0f, float{kMaxParts}))};
}

class CurveCutter {
 public:
  explicit CurveCutter(const Curves& curves)
      : curves_(curves),
        has_joints_(curves.shape == Curves::Shape::Linear),
        cuts_(curves.positions.size()),
        firsts_(curves.starts.size() + 1) {
    const Keys state(curves, 0);
    parallel_for_each(curves.starts.size(), kCurvesInTask, [&](size_t curve) {
      for (uint32_t i = curves.starts[curve]; i + 1 < curves.end(curve); ++i)
        cuts_[i] = cut_of(curves, Span(curves, state, curve, i));
    });
    number_segments();
    while (count() > kAffordableSegments && most_parts_ > 1) {
      --most_parts_;
      number_segments();
    }
  }

  size_t count() const { return firsts_.back(); }

  // Each segment starts at a vertex of its own, and one more ends each curve.
  size_t vertex_count() const { return count() + curves_.starts.size(); }

  void write(size_t state, Primitives& out) const {
    parallel_for_each(curves_.starts.size(), kCurvesInTask,
                      [&](size_t curve) { write_curve(state, uint32_t(curve), out); });
  }

 private:
  uint32_t parts_of(uint32_t vertex) const {
    return std::min<uint32_t>(cuts_[vertex].parts, most_parts_);
  }

  void number_segments() {
    for (size_t curve = 0; curve < curves_.starts.size(); ++curve) {
      size_t segments = 0;
      for (uint32_t i = curves_.starts[curve]; i + 1 < curves_.end(curve); ++i)
        segments +=
            cuts_[i].chords * parts_of(i) * (cuts_[i].kinked ? 2 : 1) + (has_joints_ ? 1 : 0);
      firsts_[curve + 1] = firsts_[curve] + segments + (has_joints_ && segments > 0 ? 1 : 0);
    }
  }

  void write_curve(size_t state_number, uint32_t curve, Primitives& out) const {
    const Keys state(curves_, state_number);
    size_t next = state_number * count() + firsts_[curve];
    auto next_vertex = uint32_t(state_number * vertex_count() + firsts_[curve] + curve);
    out.vertices[next_vertex] = {};
    const uint32_t slot =
        curves_.slots.empty() ? 0 : std::min<uint32_t>(curves_.slots[curve], scene::kMaxSlots - 1);
    const uint32_t first = curves_.starts[curve], end = curves_.end(curve);
    const auto kind_between = [&](float4 a, float4 b) {
      const auto shows_through = [&](float4 at, uint32_t vertex) {
        return length(xyz(at) - to_kernel(state.positions[vertex])) <
               kOpenDepth * state.radii[vertex];
      };
      if (curves_.shape == Curves::Shape::Ribbons) return PrimitiveKind::Ribbon;
      const bool is_open = !has_joints_ && (shows_through(a, first) || shows_through(b, end - 1));
      return is_open ? PrimitiveKind::OpenTube : PrimitiveKind::Tube;
    };
    float3 tangent_a = {};  // Carried over, so that neighbours agree to the bit.
    for (uint32_t vertex = first; vertex + 1 < end; ++vertex) {
      const Span span(curves_, state, curve, vertex);
      const uint32_t chords = cuts_[vertex].chords, parts = parts_of(vertex);
      const auto count = uint8_t(chords * parts);
      const auto add = [&](PrimitiveKind what, uint8_t index, float4 a, float4 b,
                           float3 tangent_b) {
        const uint32_t start = next_vertex++;
        out.vertices[start] = {xyz(a), std::max(a.w, 0.0f)};
        out.vertices[start + 1] = {xyz(b), std::max(b.w, 0.0f)};
        const kernel::SegmentOfCurve place = {.tangent_a = pack_direction(tangent_a),
                                              .tangent_b = pack_direction(tangent_b),
                                              .key = vertex,
                                              .index = index,
                                              .count = count,
                                              .leans = has_joints_};
        out.records[next++] = {{start, is_sphere(what) ? start : start + 1, curve,
                                kernel::PrimitiveLabel::of(what, slot)},
                               kernel::bit_cast<kernel::TriangleNormals>(place)};
      };
      if (vertex == first || has_joints_) tangent_a = span.tangent(0);
      float4 a = span.start;
      if (has_joints_ && vertex == first) add(PrimitiveKind::Joint, 0, a, a, tangent_a);
      for (uint8_t index = 0; index < count; ++index) {
        const uint32_t chord = index / parts, part = index % parts + 1;
        float4 b = span.at(float(chord + 1) / float(chords));
        if (part < parts)
          b = mix(span.at(float(chord) / float(chords)), b, float(part) / float(parts));
        const float3 tangent_b = span.tangent(float(index + 1) / float(count));
        const float4 joint = vertex == first && index == 0 ? with_w(xyz(a), 0) : a;
        if (cuts_[vertex].kinked) add(PrimitiveKind::Joint, index, joint, joint, tangent_a);
        add(kind_between(a, b), index, a, b, tangent_b);
        a = b;
        tangent_a = tangent_b;
      }
      if (has_joints_) add(PrimitiveKind::Joint, count, a, a, tangent_a);
    }
  }

  const Curves& curves_;
  bool has_joints_;
  uint32_t most_parts_ = kMaxParts;
  std::vector<Cut> cuts_;       // By the span's first vertex.
  std::vector<size_t> firsts_;  // Each curve's first segment, and then their number.
};

}  // namespace

Primitives segments_of(const Curves& curves, size_t limit) {
  const uint32_t states = 1 + curves.motion_steps;
  const CurveCutter cutter(curves);
  if (states * cutter.count() > limit) {
    throw Error(ErrorKind::InvalidArgument, "Mesh \"" + curves.name + "\" makes " +
                                                std::to_string(states * cutter.count()) +
                                                " segments of curves, which is too many");
  }
  Primitives out = {Bulk<kernel::Vertex>(states * cutter.vertex_count()),
                    Bulk<kernel::Primitive>(states * cutter.count()), states};
  for (size_t state = 0; state < states; ++state) cutter.write(state, out);
  return out;
}

}  // namespace kiln::geometry
