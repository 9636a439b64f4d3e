#pragma once

// Instances, the objects and meshes that they place, and their attributes.

#include "kernel/base/transform.h"

namespace kiln::kernel {

enum InstanceFlag : uint32_t {
  kMerged = 1,    // Rays meet its triangles in world space, each vertex at its merged_position().
  kMirrored = 2,  // Its transform reverses the winding.
  kSegments = 4,  // Curves or points, which have no inside and are no emitters.
  kVanished = 8,  // It has shrunk to a point, and no ray can hit it.
  kBlurred = 16,
};

// One placement of a mesh or a lamp.
struct alignas(16) Instance {
  struct alignas(16) Surface {
    uint32_t first_material;  // In SceneView::slot_materials.
    uint32_t last_slot;
    uint32_t flags;
    uint32_t first_primitive;  // In GeometryView::primitives.
  } surface;
  struct alignas(16) Identity {
    uint32_t object;
    uint32_t mesh;  // kNone for a lamp.
    float random;
    float terminator_offset;
  } identity;
  struct alignas(16) Aligned : Transform {
  } to_world, to_object;
};

// What all instances of one object share.
struct alignas(16) Object {
  float3 color;
  float alpha;
  float pass_index;
  float terminator_frequency;
  uint32_t visibility;
};

// What blurs a volume's voxels.
struct alignas(16) Flow {
  const float* velocities;  // A VoxelGrid, or null.
  float time_at_start, time_at_end;
};

struct alignas(16) Mesh {
  const uint3* triangle_corners;
  const uint32_t* corner_vertices;
  const uint32_t* triangle_faces;  // Null: each triangle is a face.
  float3 generated_scale;
  float3 generated_offset;
  Flow flow;
};

enum class Domain : uint32_t {
  Point,
  Corner,
  Face,
  TriangleCorner,
  Curve,
  CurveVertex,
  Voxel,
  Whole,
  SplatColor
};

struct alignas(16) Attribute {
  const float* values;  // Null when the mesh lacks it.
  Domain domain;
  uint32_t components;
};

// An attribute of an object or of its instances: SceneView::property_values[first + step *
// instance].
struct alignas(8) Property {
  uint32_t first;
  uint32_t step;
};

// Attributes have one numbering for the whole scene. These come first.
enum StandardAttribute : uint32_t {
  kDefaultUv,
  kGenerated,
  kDefaultColor,
  kGeneratedByName,  // The Attribute node's, which volumes lack.
  kStandardAttributes
};

}  // namespace kiln::kernel
