#include "engine/geometry/pieces.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "engine/base/error.h"
#include "engine/base/tasks.h"
#include "engine/geometry/kernel_types.h"
#include "engine/geometry/mesh_state.h"
#include "engine/scene/limits.h"
#include "kernel/base/packing.h"

namespace kiln::geometry {
namespace {

using kernel::float3;
using kernel::float4;
using kernel::Primitive;

constexpr size_t kCurvesInTask = 256;
constexpr uint32_t kMaxChords = 16;
constexpr uint32_t kMaxParts = 4;
constexpr float kOpenDepth = 6;  // How far into a round curve its open end lets one see, in radii.
// Cutting for tighter boxes stops at so many pieces, past which the build costs more than it saves.
constexpr size_t kAffordablePieces = size_t{1} << 23;

// From one vertex of a curve to the next, as a cubic with the radius in w.
struct Segment {
  float4 start, linear, quadratic, cubic, end;

  // A Catmull-Rom spline, whose first and last vertex count twice.
  Segment(const scene::Mesh& mesh, const MeshState& state, size_t curve, uint32_t vertex) {
    const auto key = [&](uint32_t i) {
      return with_w(to_kernel(state.positions[i]), state.radii[i]);
    };
    start = key(vertex);
    end = key(vertex + 1);
    linear = end - start;
    quadratic = cubic = {};
    if (mesh.shape == scene::Shape::RoundLines) return;
    const float4 leaving = (end - key(std::max(vertex, mesh.curve_starts[curve] + 1) - 1)) * 0.5f;
    const float4 arriving = (key(std::min(vertex + 2, mesh.curve_end(curve) - 1)) - start) * 0.5f;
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

// A segment is followed by `chords` straight lines, each cut into `parts` pieces.
struct Cut {
  uint8_t chords, parts;
  bool kinked = false;  // Tubes would leave gaps, so a joint goes before each.
};

// Whether a chord's end is cut at more of a slant than kMiterReach allows.
bool is_kinked(const Segment& segment, uint32_t chords) {
  for (uint32_t i = 0; i < chords; ++i) {
    const float from = float(i) / float(chords), to = float(i + 1) / float(chords);
    const float3 chord = xyz(segment.at(to) - segment.at(from));
    const float least =
        std::min(dot(chord, segment.tangent(from)), dot(chord, segment.tangent(to)));
    if (least * kernel::kMiterReach < length(chord)) return true;
  }
  return false;
}

Cut cut_of(const scene::Mesh& mesh, const Segment& segment) {
  const float3 span = abs(xyz(segment.end - segment.start));
  const float radius = std::max({segment.start.w, segment.end.w, 1e-30f});
  // Sliding along the chord does not change the shape, but the radius slides with it. So do
  // the attributes, which shows where a strand is thick enough to be seen by itself.
  const float3 axis = normalize_or(xyz(segment.end - segment.start), {});
  const float taper = fabsf(kernel::safe_divide(segment.end.w - segment.start.w, length(span)));
  const float stubbiness = kernel::square(kernel::safe_divide(2 * radius, length(span)));
  const auto bend = [&](float4 second) {
    const float along = dot(xyz(second), axis);
    return length(xyz(second) - axis * along) +
           fabsf(along) * std::max(taper, std::min(stubbiness, 1.0f)) + fabsf(second.w);
  };
  const float sag =
      std::max(bend(segment.quadratic), bend(segment.quadratic + segment.cubic * 3)) / 4;
  const bool is_ribbon = mesh.shape == scene::Shape::Ribbons;
  const float tolerance = std::max(radius / 20, is_ribbon ? 0 : length(span) / 500);
  auto chords =
      uint32_t(kernel::clamp(std::ceil(std::sqrt(sag / tolerance)), 1.0f, float{kMaxChords}));
  if (is_ribbon) chords = std::min(std::bit_ceil(chords), mesh.curve_pieces);
  if (mesh.shape == scene::Shape::RoundCurves && is_kinked(segment, chords))
    return {uint8_t(chords), 1, true};

  // The box's area over the piece's own is how many rays it tests in vain.
  const float box = span.x * span.y + span.y * span.z + span.z * span.x;
  const float emptiness = box / (float(chords) * radius * length(span));
  return {uint8_t(chords),
          uint8_t(kernel::clamp(std::sqrt(emptiness) / 2, 1.0f, float{kMaxParts}))};
}

uint32_t label(Primitive kind, uint32_t slot) {
  return uint32_t(kind) << 24 | std::min<uint32_t>(slot, scene::kMaxSlots - 1) << 8 |
         scene::kAllRays;
}

class CurveCutter {
 public:
  explicit CurveCutter(const scene::Mesh& mesh)
      : mesh_(mesh),
        has_joints_(mesh.shape == scene::Shape::RoundLines),
        cuts_(mesh.positions.size()),
        firsts_(mesh.curve_starts.size() + 1) {
    const MeshState state = state_of(mesh, 0);
    parallel_for_each(mesh.curve_starts.size(), kCurvesInTask, [&](size_t curve) {
      for (uint32_t i = mesh.curve_starts[curve]; i + 1 < mesh.curve_end(curve); ++i)
        cuts_[i] = cut_of(mesh, Segment(mesh, state, curve, i));
    });
    number_pieces();
    while (count() > kAffordablePieces && most_parts_ > 1) {
      --most_parts_;
      number_pieces();
    }
  }

  size_t count() const { return firsts_.back(); }

  void write(size_t state_number, Triangles& out) const {
    const MeshState state = state_of(mesh_, state_number);
    parallel_for_each(mesh_.curve_starts.size(), kCurvesInTask, [&](size_t curve) {
      write_curve(state, uint32_t(curve), state_number * count() + firsts_[curve], out);
    });
  }

 private:
  uint32_t parts_of(uint32_t vertex) const {
    return std::min<uint32_t>(cuts_[vertex].parts, most_parts_);
  }

  void number_pieces() {
    for (size_t curve = 0; curve < mesh_.curve_starts.size(); ++curve) {
      size_t pieces = 0;
      for (uint32_t i = mesh_.curve_starts[curve]; i + 1 < mesh_.curve_end(curve); ++i)
        pieces += cuts_[i].chords * parts_of(i) * (cuts_[i].kinked ? 2 : 1) + (has_joints_ ? 1 : 0);
      firsts_[curve + 1] = firsts_[curve] + pieces + (has_joints_ && pieces > 0 ? 1 : 0);
    }
  }

  void write_curve(const MeshState& state, uint32_t curve, size_t next, Triangles& out) const {
    const uint32_t slot = mesh_.face_slots.empty() ? 0 : mesh_.face_slots[curve];
    const uint32_t first = mesh_.curve_starts[curve], end = mesh_.curve_end(curve);
    const auto kind_between = [&](float4 a, float4 b) {
      const auto shows_through = [&](float4 at, uint32_t vertex) {
        return length(xyz(at) - to_kernel(state.positions[vertex])) <
               kOpenDepth * state.radii[vertex];
      };
      if (mesh_.shape == scene::Shape::Ribbons) return Primitive::Ribbon;
      const bool is_open = !has_joints_ && (shows_through(a, first) || shows_through(b, end - 1));
      return is_open ? Primitive::OpenTube : Primitive::Tube;
    };
    float3 tangent_a = {};  // Carried over, so that neighbours agree to the bit.
    for (uint32_t vertex = first; vertex + 1 < end; ++vertex) {
      const Segment segment(mesh_, state, curve, vertex);
      const uint32_t chords = cuts_[vertex].chords, parts = parts_of(vertex);
      const auto count = uint8_t(chords * parts);
      const auto add = [&](Primitive what, uint8_t index, float4 a, float4 b, float3 tangent_b) {
        out.shapes[next] = kernel::bit_cast<kernel::Triangle>(kernel::Piece{
            xyz(a), curve, xyz(b), kernel::kNone, std::max(a.w, 0.0f), std::max(b.w, 0.0f),
            pack_coarsely(tangent_a) | pack_coarsely(tangent_b) << 16, label(what, slot)});
        out.normals[next++] = kernel::bit_cast<kernel::TriangleNormals>(
            kernel::PieceOfCurve{pack_direction(tangent_a), pack_direction(tangent_b), vertex,
                                 index, count, uint16_t(has_joints_)});
      };
      if (vertex == first || has_joints_) tangent_a = segment.tangent(0);
      float4 a = segment.start;
      if (has_joints_ && vertex == first) add(Primitive::Joint, 0, a, a, tangent_a);
      for (uint8_t index = 0; index < count; ++index) {
        const uint32_t chord = index / parts, part = index % parts + 1;
        float4 b = segment.at(float(chord + 1) / float(chords));
        if (part < parts)
          b = mix(segment.at(float(chord) / float(chords)), b, float(part) / float(parts));
        const float3 tangent_b = segment.tangent(float(index + 1) / float(count));
        const float4 joint = vertex == first && index == 0 ? with_w(xyz(a), 0) : a;
        if (cuts_[vertex].kinked) add(Primitive::Joint, index, joint, joint, tangent_a);
        add(kind_between(a, b), index, a, b, tangent_b);
        a = b;
        tangent_a = tangent_b;
      }
      if (has_joints_) add(Primitive::Joint, count, a, a, tangent_a);
    }
  }

  const scene::Mesh& mesh_;
  bool has_joints_;
  uint32_t most_parts_ = kMaxParts;
  std::vector<Cut> cuts_;       // By the segment's first vertex.
  std::vector<size_t> firsts_;  // Each curve's first piece, and then their number.
};

void write_points(const scene::Mesh& mesh, size_t state_number, Triangles& out) {
  const MeshState state = state_of(mesh, state_number);
  const size_t first = state_number * mesh.positions.size();
  parallel_for_each(mesh.positions.size(), 1 << 13, [&](size_t i) {
    const float3 center = to_kernel(state.positions[i]);
    const float radius = fabsf(state.radii[i]);
    out.shapes[first + i] = kernel::bit_cast<kernel::Triangle>(
        kernel::Piece{center, uint32_t(i), center, kernel::kNone, radius, radius, 0,
                      label(Primitive::Sphere, 0)});
    out.normals[first + i] = {};
  });
}

}  // namespace

Triangles gather_pieces(const scene::Mesh& mesh, size_t limit) {
  const size_t states = 1 + mesh.motion_steps;
  std::optional<CurveCutter> curves;
  if (mesh.has_curves()) curves.emplace(mesh);
  const size_t count = states * (curves ? curves->count() : mesh.positions.size());
  if (count > limit) {
    throw Error(ErrorKind::InvalidArgument, "Mesh \"" + mesh.name + "\" makes " +
                                                std::to_string(count) +
                                                " points or pieces of curves, which is too many");
  }
  Triangles pieces = {Bulk<kernel::Triangle>(count), Bulk<kernel::TriangleNormals>(count)};
  for (size_t state = 0; state < states; ++state) {
    if (curves) {
      curves->write(state, pieces);
    } else {
      write_points(mesh, state, pieces);
    }
  }
  return pieces;
}

}  // namespace kiln::geometry
