#pragma once

// What rays hit: triangles, spheres, splats and straight segments of curves. Each mesh numbers its
// own from 0, in the order that it was given in, whatever a tracer makes of them.

#include "kernel/data/motion.h"

namespace kiln::kernel {

// A joint is a sphere on a curve. An open tube is near an end of its curve, through which its
// inside shows.
enum class PrimitiveKind : uint32_t { Triangle, Sphere, Joint, Ribbon, Tube, OpenTube, Splat };

KERNEL_FN bool is_sphere(PrimitiveKind kind) {
  return kind == PrimitiveKind::Sphere || kind == PrimitiveKind::Joint;
}
KERNEL_FN bool is_point(PrimitiveKind kind) {
  return kind == PrimitiveKind::Sphere || kind == PrimitiveKind::Splat;
}
KERNEL_FN bool is_curve(PrimitiveKind kind) {
  return kind != PrimitiveKind::Triangle && !is_point(kind);
}

// What a scene holds, and so what a kernel must be able to trace. Moving includes curves. The last
// is for rays that look for the inside of things, and pass through curves and points.
enum class Shapes : uint32_t { Triangles, Curves, Moving, MovingTriangles };

KERNEL_FN constexpr bool can_move(Shapes shapes) {
  return shapes == Shapes::Moving || shapes == Shapes::MovingTriangles;
}

struct alignas(16) Vertex {
  float3 position;  // In its mesh's space.
  float radius;     // Of a point or a curve.
};

// A primitive's kind and its material slot. The low byte is left to the tracer.
struct PrimitiveLabel {
  uint32_t bits;

  static KERNEL_FN PrimitiveLabel of(PrimitiveKind kind, uint32_t slot) {
    return {uint32_t(kind) << 24 | slot << 8};
  }
  KERNEL_FN uint32_t slot() const { return bits >> 8 & 0xFFFF; }
  KERNEL_FN PrimitiveKind kind() const { return PrimitiveKind(bits >> 24); }
};

// Packed corner normals, in the mesh's space.
struct alignas(16) TriangleNormals {
  uint32_t a, b, c;
  uint32_t smooth;
};

// What a segment has in place of TriangleNormals.
struct alignas(16) SegmentOfCurve {
  uint32_t tangent_a, tangent_b;  // Packed.
  uint32_t key;                   // It lies between this control point and the next,
  uint8_t index, count;           // as one of so many segments.
  uint16_t leans;  // Its normals lean with its taper, as only those of Cycles' linear curves do.
};

// A segment whose end is cut at a slant reaches no farther from its axis than so many radii.
constexpr float kMiterReach = 1.1f;

struct alignas(16) Primitive {
  // A sphere's `a` and `b` are the same. Unless it is a triangle, `c` is no vertex, but the number
  // of its point or of its whole curve.
  struct alignas(16) Corners {
    uint32_t a, b, c;
    PrimitiveLabel label;
  } corners;
  TriangleNormals normals;
};

struct alignas(16) Hit {
  float t, u, v;
  uint32_t primitive;  // Its number in its instance's mesh.
};

// A hit as a tracer reports it.
struct Intersection {
  Hit hit;
  uint32_t instance;  // kNone for a miss.
  PrimitiveLabel label;
};

struct GeometryView {
  const Primitive* primitives;  // An instance's start at its `first_primitive`.
  const Vertex* vertices;
  const Motion* motions;  // For each instance; null when none moves.
  const Pose* poses;
  uint32_t blurs;  // Otherwise motion only serves the Vector pass.
};

}  // namespace kiln::kernel
