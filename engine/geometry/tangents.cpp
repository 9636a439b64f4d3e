#include "engine/geometry/tangents.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <span>

#include "engine/base/tasks.h"

// A wedge is one corner of one triangle, numbered 3 * triangle + corner. MikkTSpace gives one
// tangent to each fan of wedges that agree in position, normal, UV and handedness, and are joined
// by edges. A fan never leaves its point in space, so each point is solved on its own.

namespace kiln::geometry {
namespace {

using scene::Domain;
using scene::Vec3;
using Uv = std::array<float, 2>;

constexpr uint32_t kNone = std::numeric_limits<uint32_t>::max();
constexpr size_t kGrain = 4096;
constexpr Tangent kUnmapped = {1, 0, 0, -1};

Vec3 operator-(const Vec3& a, const Vec3& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
Vec3 operator+(const Vec3& a, const Vec3& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
Vec3 operator*(const Vec3& a, float s) { return {a[0] * s, a[1] * s, a[2] * s}; }
float dot(const Vec3& a, const Vec3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}
Vec3 unit(const Vec3& a) {
  const float length = std::sqrt(dot(a, a));
  return length > 0 ? Vec3{a[0] / length, a[1] / length, a[2] / length} : a;
}
Vec3 unit_in_plane(const Vec3& a, const Vec3& normal) { return unit(a - normal * dot(a, normal)); }
bool is_usable(float value) { return std::abs(value) > std::numeric_limits<float>::min(); }

uint64_t fingerprint(std::span<const float> values, uint64_t hash = 0) {
  for (const float value : values) {
    hash = (hash + std::bit_cast<uint32_t>(value + 0.0f) + 1) * 0x9e3779b97f4a7c15;  // -0 is 0.
    hash ^= hash >> 29;
  }
  return hash;
}

Uv sphere_uv(const Vec3& p) {
  if (dot(p, p) == 0) return {0, 0};
  constexpr float kPi = std::numbers::pi_v<float>;
  const float u = p[0] == 0 && p[1] == 0 ? 0 : 0.5f - std::atan2(p[0], p[1]) / (2 * kPi);
  return {u, 1 - std::acos(std::clamp(unit(p)[2], -1.0f, 1.0f)) / kPi};
}

// For each vertex, the one that stands for all at its position.
std::vector<uint32_t> weld(std::span<const Vec3> positions) {
  std::vector<uint32_t> table(std::bit_ceil(2 * positions.size()), kNone);
  std::vector<uint32_t> points(positions.size());
  parallel_for_each(positions.size(), kGrain, [&](size_t vertex) {
    for (uint64_t slot = fingerprint(positions[vertex]);; ++slot) {
      const std::atomic_ref entry(table[slot & (table.size() - 1)]);
      uint32_t owner = kNone;
      if (entry.compare_exchange_strong(owner, vertex)) owner = vertex;
      if (owner == vertex || positions[owner] == positions[vertex]) {
        points[vertex] = owner;
        return;
      }
    }
  });
  return points;
}

enum class Handedness : uint8_t { Right, Left, Unmapped, Collapsed };

class Solver {
 public:
  Solver(const Mesh& mesh, const scene::Attribute* uv, BlenderVersion version)
      : mesh_(mesh),
        uv_(uv),
        u_wraps_(uv == nullptr && version.has(Behaviour::SphereTangentsWrap)),
        handedness_(mesh.triangle_corners.size()),
        identities_(3 * handedness_.size()),
        tangents_(3 * handedness_.size()) {}

  std::vector<Tangent> solve() && {
    parallel_for_each(handedness_.size(), kGrain, [&](size_t triangle) { measure(triangle); });

    const std::vector<uint32_t> points = weld(mesh_.positions.span());
    std::vector<uint32_t> starts(points.size() + 1);
    std::vector<uint32_t> wedges(tangents_.size());
    for (uint32_t wedge = 0; wedge < wedges.size(); ++wedge) ++starts[points[vertex_of(wedge)]];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (uint32_t wedge = wedges.size(); wedge-- > 0;) {
      wedges[--starts[points[vertex_of(wedge)]]] = wedge;
    }

    parallel_for(points.size(), kGrain, [&](size_t begin, size_t end) {
      Scratch scratch;
      for (size_t point = begin; point < end; ++point) {
        const std::span around(wedges.data() + starts[point], wedges.data() + starts[point + 1]);
        join_by_edges(around, scratch);
        share_within_fans(around, scratch);
      }
    });
    return std::move(tangents_);
  }

 private:
  // An edge at a point, by the identities of its near and far ends.
  struct Spoke {
    std::array<uint64_t, 2> ends;
    uint32_t member;
    auto operator<=>(const Spoke&) const = default;
  };
  struct Member {
    std::array<uint32_t, 2> neighbors = {kNone, kNone};
    bool in_fan = false;
  };
  struct Scratch {
    std::vector<Spoke> leaving, arriving;
    std::vector<Member> members;
    std::vector<uint32_t> fan;
  };

  static uint32_t turned(uint32_t wedge, uint32_t steps) {
    return wedge - wedge % 3 + (wedge + steps) % 3;
  }
  uint32_t corner_of(uint32_t wedge) const { return mesh_.triangle_corners[wedge / 3][wedge % 3]; }
  uint32_t vertex_of(uint32_t wedge) const { return mesh_.corner_vertices[corner_of(wedge)]; }

  size_t element_of(uint32_t wedge, Domain domain) const {
    if (domain == Domain::Point) return vertex_of(wedge);
    if (domain == Domain::Corner) return corner_of(wedge);
    return mesh_.triangle_faces.empty() ? wedge / 3 : mesh_.triangle_faces[wedge / 3];
  }

  Uv uv_of(uint32_t wedge) const {
    if (uv_ == nullptr) return sphere_uv(mesh_.positions[vertex_of(wedge)]);
    const float* value = &uv_->values[element_of(wedge, uv_->domain) * uv_->components];
    return {value[0], uv_->components > 1 ? value[1] : 0};
  }

  // Leaves in `tangents_` what each wedge adds to its fan: the direction of growing U in the plane
  // of the wedge's normal, weighted by the wedge's angle.
  void measure(uint32_t triangle) {
    const uint32_t first = 3 * triangle;
    std::array<Vec3, 3> p;
    std::array<Uv, 3> uv;
    for (uint32_t i = 0; i < 3; ++i) {
      p[i] = mesh_.positions[vertex_of(first + i)];
      uv[i] = uv_of(first + i);
    }
    const Vec3 side1 = p[1] - p[0];
    const Vec3 side2 = p[2] - p[0];
    const auto step_to = [&](int i) {
      const float u = uv[i][0] - uv[0][0];
      return Uv{u_wraps_ ? u - std::round(u) : u, uv[i][1] - uv[0][1]};
    };
    const Uv step1 = step_to(1);
    const Uv step2 = step_to(2);
    const float uv_area = step1[0] * step2[1] - step1[1] * step2[0];
    const Vec3 along_u = side1 * step2[1] - side2 * step1[1];
    const Vec3 along_v = side2 * step1[0] - side1 * step2[0];

    Handedness& handedness = handedness_[triangle];
    handedness = uv_area > 0 ? Handedness::Right : Handedness::Left;
    if (!is_usable(uv_area) || !is_usable(dot(along_u, along_u)) ||
        !is_usable(dot(along_v, along_v))) {
      handedness = Handedness::Unmapped;
    }
    if (p[0] == p[1] || p[1] == p[2] || p[2] == p[0]) handedness = Handedness::Collapsed;

    const bool flat = mesh_.normal_domain == Domain::Face;
    const Vec3 face_normal = flat ? unit(cross(side1, side2)) : Vec3{};
    const Vec3 direction = unit(along_u) * (uv_area > 0 ? 1.0f : -1.0f);
    for (uint32_t i = 0; i < 3; ++i) {
      const Vec3 normal =
          flat ? face_normal : mesh_.normals[element_of(first + i, mesh_.normal_domain)];
      identities_[first + i] = fingerprint(uv[i], fingerprint(normal, fingerprint(p[i])));
      if (handedness >= Handedness::Unmapped) continue;
      const float cosine = dot(unit_in_plane(p[(i + 1) % 3] - p[i], normal),
                               unit_in_plane(p[(i + 2) % 3] - p[i], normal));
      const Vec3 share =
          unit_in_plane(direction, normal) * std::acos(std::clamp(cosine, -1.0f, 1.0f));
      tangents_[first + i] = {share[0], share[1], share[2], 0};
    }
  }

  // Sorting keeps a pole with thousands of triangles from costing their square.
  void join_by_edges(std::span<const uint32_t> wedges, Scratch& scratch) const {
    auto& [leaving, arriving, members, fan] = scratch;
    leaving.clear();
    arriving.clear();
    members.assign(wedges.size(), {});
    for (uint32_t i = 0; i < wedges.size(); ++i) {
      const uint32_t wedge = wedges[i];
      if (handedness_[wedge / 3] == Handedness::Collapsed) continue;
      leaving.push_back({{identities_[wedge], identities_[turned(wedge, 1)]}, i});
      arriving.push_back({{identities_[wedge], identities_[turned(wedge, 2)]}, i});
    }
    std::ranges::sort(leaving);
    std::ranges::sort(arriving);
    auto out = leaving.begin();
    auto in = arriving.begin();
    while (out != leaving.end() && in != arriving.end()) {
      const auto order = out->ends <=> in->ends;
      if (std::is_eq(order)) {
        members[out->member].neighbors[0] = in->member;
        members[in->member].neighbors[1] = out->member;
      }
      if (std::is_lteq(order)) ++out;
      if (std::is_gteq(order)) ++in;
    }
  }

  // A triangle without area in UV starts no fan, and joins the first that reaches it.
  void share_within_fans(std::span<const uint32_t> wedges, Scratch& scratch) {
    auto& [leaving, arriving, members, fan] = scratch;
    for (uint32_t seed = 0; seed < wedges.size(); ++seed) {
      const Handedness handedness = handedness_[wedges[seed] / 3];
      if (members[seed].in_fan || handedness >= Handedness::Unmapped) continue;
      members[seed].in_fan = true;
      fan.assign(1, seed);
      Vec3 sum = {};
      for (size_t i = 0; i < fan.size(); ++i) {
        const Tangent& share = tangents_[wedges[fan[i]]];
        sum = sum + Vec3{share[0], share[1], share[2]};
        for (const uint32_t next : members[fan[i]].neighbors) {
          if (next == kNone || members[next].in_fan) continue;
          const Handedness theirs = handedness_[wedges[next] / 3];
          if (theirs != handedness && theirs != Handedness::Unmapped) continue;
          members[next].in_fan = true;
          fan.push_back(next);
        }
      }
      sum = unit(sum);
      const float sign = handedness == Handedness::Right ? 1 : -1;
      for (const uint32_t member : fan) tangents_[wedges[member]] = {sum[0], sum[1], sum[2], sign};
    }
    for (uint32_t i = 0; i < wedges.size(); ++i) {
      if (!members[i].in_fan) tangents_[wedges[i]] = kUnmapped;
    }
  }

  const Mesh& mesh_;
  const scene::Attribute* uv_;
  bool u_wraps_;                        // On a sphere, U goes the short way across the seam.
  std::vector<Handedness> handedness_;  // By triangle.
  std::vector<uint64_t> identities_;    // By wedge; equal where position, normal and UV are.
  std::vector<Tangent> tangents_;
};

}  // namespace

std::vector<Tangent> triangle_tangents(const Mesh& mesh, const scene::Attribute* uv,
                                       BlenderVersion version) {
  return Solver(mesh, uv, version).solve();
}

}  // namespace kiln::geometry
