#pragma once

// Finds the way from a receiver to a light through refracting surfaces, by Newton's method on their
// half vectors: Hanika, Droske and Fascione, "Manifold Next Event Estimation", 2015.

#include "kernel/geometry/curve.h"
#include "kernel/trace/queries.h"

namespace kiln::kernel {

// It maps steps in one tangent plane to another, column by column.
struct Matrix2 {
  float2 x, y;

  KERNEL_FN float2 operator*(float2 a) const { return x * a.x + y * a.y; }
  KERNEL_FN Matrix2 operator*(const Matrix2& m) const { return {*this * m.x, *this * m.y}; }
  KERNEL_FN Matrix2 operator-(const Matrix2& m) const { return {x - m.x, y - m.y}; }
  KERNEL_FN float determinant() const { return x.x * y.y - x.y * y.x; }
  KERNEL_FN Matrix2 inverse() const {
    const float scale = 1 / determinant();
    return {float2{y.y, -x.y} * scale, float2{-y.x, x.x} * scale};
  }
};

// A unit vector, and how it turns as the vector that it was made of changes.
struct Heading {
  float3 direction;
  float inverse_length;

  static KERNEL_FN Heading of(float3 way) {
    const float scale = inverse_sqrt(length_squared(way));
    return {way * scale, scale};
  }
  KERNEL_FN float3 turn(float3 change) const {
    return (change - direction * dot(direction, change)) * inverse_length;
  }
};

// A place on a smooth triangle, with its surroundings to the first order. Its normals point out.
struct ManifoldVertex {
  Hit hit;
  uint32_t instance;
  float3 position;
  Frame plane;
  float3 normal;
  float3 bend[2];  // Of the normal, along the plane's two axes.

  KERNEL_FN float3 axis(uint32_t index) const { return index == 0 ? plane.x : plane.y; }
};

KERNEL_FN bool is_smooth_triangle(const SceneView& scene, const Intersection& met) {
  return met.label.kind() == PrimitiveKind::Triangle &&
         load(&primitive_of(scene, met.instance, met.hit.primitive)->normals).smooth != 0;
}

KERNEL_OUTLINED ManifoldVertex manifold_vertex(const SceneView* scene, Hit hit, uint32_t instance,
                                               float time) {
  const ShadingPoint point = point_in_time(*scene, hit.primitive, instance, time);
  const WorldTriangle triangle = world_triangle(point);
  const Frame plane = frame_around(outward_normal(point, triangle));
  const MotionSteps steps = motion_steps(point);
  const TriangleNormals from = normals_of(point, steps.from), to = normals_of(point, steps.to);
  const Transform to_object = to_object_of(point);
  const auto corner = [&](uint32_t first, uint32_t second) {
    if (from.smooth == 0) return plane.z;
    const float3 own = mix(unpack_direction(first), unpack_direction(second), steps.share);
    return normalize_or(transform_transposed(to_object, own), plane.z);
  };
  const float3 a = corner(from.a, to.a), b = corner(from.b, to.b), c = corner(from.c, to.c);
  const Heading normal = Heading::of(interpolate(a, b, c, hit.u, hit.v));
  const auto bend = [&](float3 axis) {
    const float2 step = barycentric_step(triangle.edge_u, triangle.edge_v, axis);
    return normal.turn((b - a) * step.x + (c - a) * step.y);
  };
  return {
      hit,   instance,         triangle.corner + triangle.edge_u * hit.u + triangle.edge_v * hit.v,
      plane, normal.direction, {bend(plane.x), bend(plane.y)}};
}

// The limits are Cycles', since they decide which caustics show.
class Manifold {
 public:
  static constexpr float kNearest = 0.001f;

  struct Ends {
    float3 receiver, receiver_normal;
    uint32_t primitive, instance;  // The receiver's.
    float3 light;                  // A place, or a direction.
    bool is_distant;
    float time;
  };
  struct Refraction {
    float ior;    // Inside over outside.
    float2 tilt;  // Of the facet from the normal.
  };

  KERNEL_FN Manifold(const SceneView& scene, Counters* counters, const Ends& ends)
      : scene_(scene), counters_(counters), ends_(ends) {}

  KERNEL_FN const ManifoldVertex& operator[](uint32_t index) const { return vertices_[index]; }
  KERNEL_FN void add(const Hit& hit, uint32_t instance, const Refraction& refraction) {
    refractions_[count_] = refraction;
    vertices_[count_++] = manifold_vertex(&scene_, hit, instance, ends_.time);
  }

  KERNEL_FN Heading towards_light(uint32_t index) const { return ahead(vertices_, index); }

  // From the vertex before this one.
  KERNEL_FN ProbeRay ray_to(uint32_t index, float3 target, float overshoot) const {
    const bool is_first = index == 0;
    const float3 origin = is_first ? ends_.receiver : vertices_[index - 1].position;
    const Heading way = Heading::of(target - origin);
    return {.start = {origin, 0},
            .end = {way.direction, overshoot / way.inverse_length},
            .source_primitive = is_first ? ends_.primitive : vertices_[index - 1].hit.primitive,
            .source_instance = is_first ? ends_.instance : vertices_[index - 1].instance,
            .visibility = kTransmissionRay,
            .time = ends_.time};
  }

  // Moves the vertices until light refracts through them all. Returns whether it does.
  KERNEL_FN bool solve() {
    float stride = 0.1f;
    bool has_moved = true;
    KERNEL_NO_UNROLL
    for (uint32_t round = 0; round < kMostRounds && stride >= kLeastProgress; ++round) {
      if (has_moved) {
        if (!linearize()) return false;
        if (error_ < kTolerance) return true;
      }
      const Move move = try_step(stride);
      if (move == Move::Stuck) return false;
      has_moved = move == Move::Made;
      stride = has_moved ? min(2 * stride, 1.0f) : stride / 2;
    }
    return false;
  }

  // Once it is solved: the solid angle at the receiver, over that at the last vertex.
  KERNEL_FN float focus() const {
    const Heading first = back(vertices_, 0);
    float ratio = fabsf(dot(first.direction, vertices_[0].normal)) * square(first.inverse_length);
    KERNEL_NO_UNROLL
    for (uint32_t i = 0; i < count_; ++i) ratio *= fabsf(followers_[i].determinant());
    return ratio;
  }

 private:
  static constexpr uint32_t kMostRounds = 64;
  static constexpr float kTolerance = 0.001f, kLeastProgress = 1e-4f, kLeastDeterminant = 1e-4f;
  enum class Move { Made, TooFar, Stuck };

  template <typename Place>
  KERNEL_FN Heading back(const Place* chain, uint32_t i) const {
    return Heading::of((i == 0 ? ends_.receiver : chain[i - 1].position) - chain[i].position);
  }
  template <typename Place>
  KERNEL_FN Heading ahead(const Place* chain, uint32_t i) const {
    if (i + 1 < count_) return Heading::of(chain[i + 1].position - chain[i].position);
    return ends_.is_distant ? Heading{ends_.light, 0}
                            : Heading::of(ends_.light - chain[i].position);
  }

  // How far a vertex's half vector is from its facet, and how that changes as the vertex before it,
  // itself and the next move. After the last, the direction to the light moves.
  struct Row {
    float2 error;
    Matrix2 before, own, next;
  };

  KERNEL_FN Row row_of(uint32_t i, const Heading& in, const Heading& out) const {
    const ManifoldVertex& at = vertices_[i];
    const float ior =
        dot(in.direction, at.plane.z) < 0 ? 1 / refractions_[i].ior : refractions_[i].ior;
    const Heading half = Heading::of(-in.direction - out.direction * ior);
    const Heading tangent = Heading::of(at.plane.x - at.normal * dot(at.plane.x, at.normal));
    const float3 bitangent = cross(at.normal, tangent.direction);
    const auto flattened = [&](float3 a) {
      return float2{dot(a, tangent.direction), dot(a, bitangent)};
    };
    const auto by_turns = [&](float3 of_in, float3 of_out) {
      return flattened(half.turn(-of_in - of_out * ior));
    };
    const auto before = [&](uint32_t k) {
      return i == 0 ? float2{} : by_turns(in.turn(vertices_[i - 1].axis(k)), {});
    };
    const auto own = [&](uint32_t k) {
      const float3 bend = at.bend[k];
      const float3 twist =
          tangent.turn(-at.normal * dot(at.plane.x, bend) - bend * dot(at.plane.x, at.normal));
      const float3 other = cross(bend, tangent.direction) + cross(at.normal, twist);
      return by_turns(in.turn(-at.axis(k)), out.turn(-at.axis(k))) +
             float2{dot(half.direction, twist), dot(half.direction, other)};
    };
    const Frame sky = frame_around(out.direction);
    const auto next = [&](uint32_t k) {
      return by_turns({}, i + 1 < count_ ? out.turn(vertices_[i + 1].axis(k))
                          : k == 0       ? sky.x
                                         : sky.y);
    };
    return {flattened(half.direction) - refractions_[i].tilt,
            {before(0), before(1)},
            {own(0), own(1)},
            {next(0), next(1)}};
  }

  // Finds Newton's steps by eliminating along the chain and substituting back.
  KERNEL_FN bool linearize() {
    error_ = 0;
    KERNEL_NO_UNROLL
    for (uint32_t i = 0; i < count_; ++i) {
      const Heading in = back(vertices_, i), out = towards_light(i);
      if (!(in.inverse_length * kNearest < 1 && out.inverse_length * kNearest < 1)) return false;
      Row row = row_of(i, in, out);
      error_ = max(error_, sqrtf(square(row.error.x) + square(row.error.y)));
      if (i > 0) {
        row.own = row.own - row.before * followers_[i - 1];
        row.error = row.error - row.before * steps_[i - 1];
      }
      if (!(fabsf(row.own.determinant()) >= kLeastDeterminant)) return false;
      followers_[i] = row.own.inverse() * row.next;
      steps_[i] = row.own.inverse() * row.error;
    }
    KERNEL_NO_UNROLL
    for (uint32_t i = count_ - 1; i-- > 0;) steps_[i] = steps_[i] - followers_[i] * steps_[i + 1];
    return true;
  }

  // Rays take the vertices from their planes back to their objects.
  KERNEL_FN Move try_step(float stride) {
    // Whole vertices would not fit the budget for the stack.
    struct {
      Hit hit;
      float3 position, normal;
    } moved[kMostCasters];
    KERNEL_NO_UNROLL
    for (uint32_t i = 0; i < count_; ++i) {
      const ManifoldVertex& at = vertices_[i];
      float3 way = at.plane.to_world({steps_[i].x, steps_[i].y, 0}) * -stride;
      if (i == 0 && dot(at.position + way - ends_.receiver, ends_.receiver_normal) <= 0) way = -way;
      ProbeRay ray = ray_to(i, at.position + way, 2);
      ray.only_instance = at.instance;
      const Intersection met = find_hit(scene_, ray, counters_);
      if (met.instance == kNone) return Move::TooFar;
      const ManifoldVertex there = manifold_vertex(&scene_, met.hit, met.instance, ends_.time);
      moved[i] = {met.hit, there.position, there.normal};
      if (length(moved[i].position - at.position) < kLeastProgress) return Move::Stuck;
    }
    KERNEL_NO_UNROLL
    for (uint32_t i = 0; i < count_; ++i) {
      const float3 normal = moved[i].normal;
      if (!(dot(normal, back(moved, i).direction) * dot(normal, ahead(moved, i).direction) < 0))
        return Move::TooFar;
    }
    KERNEL_NO_UNROLL
    for (uint32_t i = 0; i < count_; ++i)
      vertices_[i] = manifold_vertex(&scene_, moved[i].hit, vertices_[i].instance, ends_.time);
    return Move::Made;
  }

  const SceneView& scene_;
  Counters* counters_;
  Ends ends_;
  uint32_t count_ = 0;
  float error_ = 0;
  ManifoldVertex vertices_[kMostCasters];
  Refraction refractions_[kMostCasters];
  float2 steps_[kMostCasters];
  Matrix2 followers_[kMostCasters];  // How each vertex moves with the next, but for the sign.
};

}  // namespace kiln::kernel
