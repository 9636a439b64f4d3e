#pragma once

#include "kernel/data/geometry.h"

namespace kiln::kernel {

enum class EmitterKind : uint32_t { Triangle, Point, Spot, Area, Sun, World, Mesh };

enum EmitterFlag : uint32_t {
  // The low byte is the visibility to each kind of ray.
  kHitByRays = 1 << 8,  // Scattered rays find it too, so both strategies share it.
  kCastsShadow = 1 << 9,
  kSphere = 1 << 10,  // Point and spot: a true sphere, not a disc that faces the receiver.
  kEllipse = 1 << 11,
  kEmitsFront = 1 << 12,
  kEmitsBack = 1 << 13,
  kVaries = 1 << 14,  // Its radiance must be multiplied by its material's emission program.
  kCastsCaustics = 1 << 15,
};

// A lamp, an emitting triangle or the world. Many copies of a glowing mesh share its triangles'
// emitters, which are then in the mesh's space and have trees of their own. Each copy is one
// emitter of the kind Mesh. Its shape is a box, with the centre `position` and the half size `u`.
struct alignas(16) Emitter {
  struct alignas(16) Kind {
    EmitterKind kind;
    uint32_t flags;
    uint32_t max_bounces;
    uint32_t trail;  // The children on the way down the light tree, from the lowest bits on.
  } head;
  struct alignas(16) Source {
    float3 radiance;
    uint32_t material;
  } source;
  struct alignas(16) Shape {
    float3 position;  // A triangle's first corner.
    uint32_t instance;
    float3 u;            // Area: the full edges. Triangle: the edges from its first corner.
    uint32_t primitive;  // Mesh: the first child of the root of its light tree.
    float3 v;
    float radius;        // Sun: one minus the cosine of its half angle. Mesh: its area.
    float3 axis;         // Where it shines; a triangle's front.
    float cycles_share;  // Of Cycles' choosing it among the emitters of its CyclesLightNode, or
                         // among all.
  } shape;
  struct alignas(16) Beam {
    float edge;   // Spot: the cosine of its half angle. Area: the tangent of half its spread.
                  // Mesh: the angle from the axis that all its normals are within.
    float slope;  // Spot: of the blend at its edge. Area: normalises the spread; 0 for none.
    uint32_t unlit_sets;   // Light linking: bit n if it lights neither set n nor n + 32.
    uint32_t cycles_node;  // 0 for none.
  } beam;
};

// What light sampling chooses: an emitter of the scene, and for a Mesh also one of its triangles.
struct LightId {
  uint32_t emitter;
  uint32_t triangle;

  // NVRTC 12.9 crashes when this is an aggregate whose second member has a default.
  KERNEL_FN LightId(uint32_t of_scene = kNone, uint32_t of_mesh = kNone)
      : emitter(of_scene), triangle(of_mesh) {}

  KERNEL_FN bool is_shared() const { return triangle != kNone; }
};

// The emitters of an instance whose material glows.
struct alignas(8) MeshLight {
  uint32_t first_triangle = kNone;  // In LightsView::triangle_emitters; kNone if none is sampled.
  uint32_t emitter = kNone;         // Its Mesh, where it shares its triangles' emitters.
};

// A group's bounds say little about its members, so the tree is wide: eight children at the root,
// and below it four, which cost as many estimates as two levels of two.
constexpr uint32_t kRootForkBits = 3;
constexpr uint32_t kForkBits = 2;
constexpr uint32_t kMostLightChildren = 1 << kRootForkBits;
constexpr uint32_t kMaxLightTreeDepth = 15;  // So that a trail fits a word.
constexpr uint32_t kRootChildren = 1;        // The root is never a leaf.
constexpr uint32_t kLeafBit = 0x80000000U;
constexpr uint32_t kMeshBit = 0x40000000U;  // The leaf is a Mesh.
constexpr uint32_t kLinkedEmitter = kMeshBit - 1;

// Bounds on where some emitters are, where they face and how bright they are, after Conty Estevez
// and Kulla, "Importance Sampling of Many Lights with Adaptive Tree Splitting", 2018.
struct alignas(16) LightNode {
  float3 center;
  float intensity;  // Irradiance at distance 1, head on.
  float3 half_size;
  uint32_t link;  // The first of its adjacent children, or kLeafBit and an emitter.
  float3 axis;
  float cos_facing;  // All normals are within this angle of the axis.
  float cos_beam;    // All light leaves within this angle of a normal.
  uint8_t two_sided;
  uint8_t fades;      // The light falls to nothing towards the beam's edge.
  uint8_t has_lamps;  // Rays can hit a lamp below it.
  uint8_t is_last;    // Of its parent's children.
  uint32_t unlit_sets;
  float thickness;  // No emitter is further from the centre along the axis.
};

enum class CyclesNodeKind : uint32_t { Group, Distant, Point, Spot, Flat };

// Some emitters, as Cycles groups them when it picks one. Kiln never picks by this tree, and only
// asks it how likely Cycles would have made the same choice. Node 0 is the root.
struct alignas(16) CyclesLightNode {
  float3 center;
  float intensity;
  float3 axis;
  float radius;
  float facing_angle;  // All normals are within it of the axis.
  float beam_angle;    // All light leaves within it of a normal.
  float blend_slope;   // A spot's.
  uint32_t unlit_sets;
  CyclesNodeKind kind;
  uint32_t parent;
  uint32_t first_sibling;
  uint32_t sibling_count;  // With itself.
};

struct WorldSun {
  float3 direction;
  float height;  // One minus the cosine of its half angle; 0 for no sun.
  float share;   // Of the world's samples; 0 where the cells resolve it.
};

// Scattered rays find the even part of the sky well, so light samples go mostly to what is brighter
// than the mean: Karlik et al., "MIS Compensation", 2019. A cell's weight is its radiance less the
// mean, but at least this share of it.
constexpr float kDimShare = 0.2f;

// A piecewise constant density over the sphere, in equirectangular cells, mixed with a cone.
struct WorldMap {
  const float* row_cdf;     // height + 1 values.
  const float* column_cdf;  // width + 1 values for each row.
  uint32_t width;           // 0 when the world is not sampled.
  uint32_t height;
  WorldSun sun;
  float mean_radiance;  // Of the cells.
  float mean_weight;    // That of their weights, as a share of it. See kDimShare.
};

struct LightsView {
  // Suns, then the world if it is sampled, then the emitters in the tree, then shared triangles.
  const Emitter* emitters;
  const LightNode* tree;               // Null when it is empty.
  const CyclesLightNode* cycles_tree;  // Null without Cycles' Light Tree, or where nothing asks it.
  const MeshLight* mesh_lights;  // By instance, as far as the last one whose material is sampled.
  const uint32_t* triangle_emitters;  // kNone for one that is not sampled.
  const Instance* instances;
  uint32_t sun_count;
  uint32_t distant_count;
  uint32_t lamp_visibility;  // The kinds of ray that can hit some lamp in the tree.
  uint32_t is_fogged;        // The world's volume lets no light of suns or of the world through.
  // Where a surface stops only one of shadow rays and paths, the weights of the two show in the
  // picture. They are then Cycles'. Only the full variant looks at this.
  uint32_t weighs_as_cycles;
  uint32_t world_material;
  uint32_t world_visibility;
  uint32_t world_casts_caustics;
  WorldMap world_map;
  const Emitter* portals;
  uint32_t portal_count;
};

}  // namespace kiln::kernel
