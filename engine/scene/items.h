#pragma once

// What a scene is made of. Units, axes and defaults are Blender's.

#include <array>
#include <cstdint>
#include <numbers>
#include <string>
#include <vector>

#include "engine/base/array.h"
#include "engine/base/image_source.h"

namespace kiln::scene {

using Id = uint64_t;  // Chosen by the host, unique within one kind of item.
constexpr Id kNoId = 0;

using Vec3 = std::array<float, 3>;
using Index3 = std::array<uint32_t, 3>;
using Matrix = std::array<float, 12>;  // The top three rows of an affine transform, row by row.
constexpr Matrix kIdentity = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};

enum Visibility : uint32_t {
  kCamera = 1,
  kDiffuse = 2,
  kGlossy = 4,
  kTransmission = 8,
  kShadow = 16,
  kVolumeScatter = 32,
  kAllRays = 63,
  kNoRaycast = 64,  // Hides an object from the Raycast node.
};

enum class Domain : uint32_t {
  Point,
  Corner,
  Face,
  Whole,
  Instance,
  Voxel /* The engine's own. */
};

// What a node gets when it asks for an attribute without a name.
enum class AttributeRole : uint32_t { None, DefaultUv, DefaultColor, Generated };

struct Attribute {
  std::string name;
  AttributeRole role = AttributeRole::None;
  Domain domain = Domain::Point;
  uint32_t components = 1;  // 1 to 4; four are a scene-linear colour with alpha.
  Array<float> values;
  bool operator==(const Attribute&) const = default;
};

enum class Shape : uint32_t { Triangles, Points, Ribbons, RoundCurves, RoundLines };

// Triangles, points or curves. A curve counts as a face.
struct Mesh {
  std::string name;
  Array<Vec3> positions;
  Array<uint32_t> corner_vertices;
  Array<Index3> triangle_corners;
  uint32_t face_count = 0;
  Array<uint32_t> triangle_faces;  // Empty: each triangle is its own face.
  Array<uint32_t> face_slots;      // Empty: slot 0. Clamped to the object's last slot.
  Domain normal_domain = Domain::Face;
  Array<Vec3> normals;  // Empty for Domain::Face, which shades flat.
  std::vector<Attribute> attributes;
  // Generated coordinates are position * scale + offset, unless an attribute has that role.
  Vec3 generated_scale = {1, 1, 1};
  Vec3 generated_offset = {0, 0, 0};
  Shape shape = Shape::Triangles;
  Array<float> radii;
  Array<uint32_t> curve_starts;
  uint32_t curve_pieces = 4;             // Of a ribbon, between two vertices.
  Array<std::array<uint32_t, 2>> edges;  // Empty: the triangles' sides.
  uint32_t motion_steps =
      0;  // Evenly spread over the shutter's time, one whole state after another.
  Array<Vec3> motion_positions;
  Array<float> motion_radii;   // Empty: they stay.
  Array<Vec3> motion_normals;  // Empty: they stay.
  // Adaptive subdivision halves each edge, at most so often, until it is about `dicing_length`
  // long.
  uint32_t dicing_levels = 0;
  bool dicing_curved = false;  // New vertices follow a smooth surface through the old ones.
  float dicing_length = 1;
  Matrix dicing_space = kIdentity;          // Where lengths count: that of a camera, or its own.
  bool dicing_perspective = false;          // The length grows with the distance,
  std::array<float, 4> dicing_window = {};  // and faster outside left, right, bottom and top,
  float dicing_offscreen_scale = 1;         // by this factor.

  // A volume has the grids of an OpenVDB file in place of all the above.
  std::string voxel_path;
  Array<std::byte> voxel_file;          // Its contents, which go before the path.
  float voxel_clipping = 0.001f;        // Where all values are below this, it is empty.
  float voxel_step = 0;                 // In its own space; 0 is the size of a voxel.
  bool voxel_density_in_object = true;  // Scaling the object leaves it as opaque as it was.

  bool has_curves() const { return shape >= Shape::Ribbons; }
  uint32_t curve_end(size_t curve) const {
    return curve + 1 < curve_starts.size() ? curve_starts[curve + 1] : uint32_t(positions.size());
  }
};

using Image = ImageSource;

enum class EmissionSampling : uint32_t { Auto, None, Front, Back, FrontAndBack };
enum class DisplacementMethod : uint32_t { Bump, Displacement, Both };

// The node tree of a surface, a light or the world.
struct Material {
  std::string name;
  std::string graph;  // JSON; see docs/graph-format.md.
  EmissionSampling emission_sampling = EmissionSampling::Auto;
  DisplacementMethod displacement = DisplacementMethod::Bump;
  bool transparent_shadow = true;
  bool bump_map_correction = true;
  int32_t pass_index = 0;
  float volume_step_rate = 1;  // For the world, its step. 0 samples the volume once on each way.
};

enum class LightType : uint32_t { Point, Spot, Sun, Area };

// It shines along its object's -Z.
struct Light {
  std::string name;
  LightType type = LightType::Point;
  Vec3 strength = {10, 10, 10};  // Colour times power, with exposure and temperature applied.
  Id material = kNoId;           // Multiplies the strength.
  bool normalize = true;         // The strength is the total, whatever the size.
  float radius = 0;
  bool soft_falloff = true;
  float spot_size = std::numbers::pi_v<float> / 4;
  float spot_blend = 0.15f;
  float sun_angle = 0;
  float size_x = 1;
  float size_y = 1;
  bool ellipse = false;
  float spread = std::numbers::pi_v<float>;
  bool multiple_importance = true;
  bool cast_shadow = true;
  uint32_t max_bounces = 1024;
  bool portal = false;  // An area that gives no light, but shows where the world's comes in.
};

// A mesh or a light, placed once for each transform.
struct Object {
  std::string name;
  Id mesh = kNoId;
  Id light = kNoId;
  std::vector<Id> materials;  // By slot. kNoId, or no slot, is Cycles' default surface.
  Array<Matrix> transforms;
  Array<uint32_t> random_ids;  // One per transform (Blender's `random_id`); empty: from the name.
  uint32_t visibility = kAllRays;
  std::array<float, 4> color = {1, 1, 1, 1};
  int32_t pass_index = 0;
  float terminator_geometry_offset = 0.1f;
  float terminator_shading_offset = 0;
  std::string light_group;              // Of the light that it gives.
  std::string asset_name;               // For Cryptomatte; empty is its own name.
  uint64_t light_sets = ~uint64_t{0};   // Bit n: it lights objects whose receiver_set is n.
  uint64_t shadow_sets = ~uint64_t{0};  // Bit n: objects whose blocker_set is n shadow its light.
  uint32_t receiver_set = 0;
  uint32_t blocker_set = 0;
  bool holdout = false;
  bool shadow_catcher = false;
  float ao_distance = 0;  // For Fast GI; 0 is the scene's.
  std::vector<Attribute> attributes;
  uint32_t motion_steps = 0;
  Array<Matrix> motion_transforms;  // `transforms` at each step.
};

struct World {
  Id material = kNoId;  // kNoId is black.
  uint32_t visibility = kAllRays;
  bool importance_sampling = true;
  uint32_t map_resolution = 0;  // 0 follows the environment texture.
  uint32_t max_bounces = 1024;
  std::string light_group;
  bool cast_shadow = true;
  std::vector<Attribute> attributes;  // They stand in for those that an object lacks.
};

enum class Projection : uint32_t {
  Perspective,
  Orthographic,
  Equirectangular,
  CubemapFace,
  MirrorBall,
  FisheyeEquidistant,
  FisheyeEquisolid,
  FisheyePolynomial,
  Cylindrical
};

struct Camera {
  Projection projection = Projection::Perspective;
  Matrix to_world = kIdentity;  // It looks along -Z with +Y up. Scale is ignored.
  // The whole frame in camera space, at depth 1 for a perspective camera.
  float left = -0.36f;
  float right = 0.36f;
  float bottom = -0.2025f;
  float top = 0.2025f;
  float clip_start = 0.1f;  // Negative for an orthographic camera that sees behind itself.
  float clip_end = 1000;
  float aperture_radius = 0;
  float focus_distance = 10;
  uint32_t aperture_blades = 0;
  float aperture_rotation = 0;
  float aperture_ratio = 1;
  float fisheye_fov = std::numbers::pi_v<float>;
  std::array<float, 5> fisheye_polynomial = {0, 1, 0, 0, 0};
  float eye_offset = 0;
  float convergence_distance = 0;
  float pole_merge_from = 0;
  float pole_merge_to = 0;
  Array<Matrix> motion_transforms;
  std::array<float, 2> motion_zoom = {1, 1};  // The frame's relative size at the shutter's ends.
  Array<float> shutter_curve;                 // Empty: fully open.
  float rolling_shutter = 0;  // The share of the time by which the bottom row follows the top.
  std::array<float, 4> window = {0, 1, 0, 1};  // Window coordinates at left, right, bottom, top.
};

enum class PixelFilter : uint32_t { Box, Gaussian, BlackmanHarris };

// Pixels, from the frame's bottom left corner.
struct Rect {
  uint32_t x = 0;
  uint32_t y = 0;
  uint32_t width = 0;
  uint32_t height = 0;
  bool operator==(const Rect&) const = default;
};

struct Settings {
  uint32_t blender_version = 503;  // Major * 100 + minor: whose Cycles to match.
  uint32_t width = 1920;
  uint32_t height = 1080;
  Rect border;  // Without area: the whole frame.
  uint32_t tile_size = 2048;

  uint32_t samples = 128;
  uint32_t sample_offset = 0;
  uint32_t seed = 0;
  float time_limit = 0;  // Seconds of sampling for each tile; 0 is none.

  uint32_t max_bounces = 12;
  uint32_t diffuse_bounces = 4;
  uint32_t glossy_bounces = 4;
  uint32_t transmission_bounces = 12;
  uint32_t transparent_bounces = 8;
  uint32_t min_bounces = 0;
  uint32_t min_transparent_bounces = 0;
  float clamp_direct = 0;
  float clamp_indirect = 10;
  bool reflective_caustics = true;
  bool refractive_caustics = true;
  float filter_glossy = 1;

  PixelFilter filter = PixelFilter::BlackmanHarris;
  float filter_width = 1.5f;
  float exposure = 1;
  bool transparent_film = false;
  bool transparent_glass = false;
  float transparent_glass_roughness = 0.1f;
  bool light_tree = true;  // Kiln always uses one, but what the clamps remove depends on it.

  std::string color_config;      // Path of the OpenColorIO configuration.
  std::string passes;            // Those beside Combined, as JSON; see docs/passes.md.
  float adaptive_threshold = 0;  // The noise at which a pixel is finished; 0 takes all samples.
  uint32_t adaptive_min_samples = 0;  // 0 follows the threshold.
  float pass_alpha_threshold = 0.5f;
  float mist_start = 5;
  float mist_depth = 25;
  float mist_falloff = 2;  // The power of the depth.
  uint32_t volume_bounces = 0;
  float volume_step_rate = 1;
  uint32_t volume_max_steps = 1024;
  uint32_t ao_bounces = 0;  // Fast GI replaces the bounces after so many; 0 is off.
  float ao_factor = 1;
  float ao_distance = 10;
  float ao_added = 0;          // The strength of Fast GI's Add method.
  uint32_t texture_limit = 0;  // Images are halved until they fit; 0 is none.
  float texture_scale = 1;     // Simplify's texture resolution.
  bool motion_blur = true;  // Without it, motion steps span two frames, and serve the Vector pass.
};

}  // namespace kiln::scene
