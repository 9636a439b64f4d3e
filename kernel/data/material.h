#pragma once

// Materials and image textures, as the kernels read them.

#include "kernel/base/vector.h"

namespace kiln::kernel {

enum MaterialFlag : uint32_t {
  kEmissive = 1,
  kConstantEmission = 2,  // Material::emission is exact, so the emission program need not run.
  kSampledFront = 4,
  kSampledBack = 8,
  kSeeThrough = 16,            // It may let shadow rays pass.
  kConstantTransparency = 32,  // Material::transparency is exact.
  kBumpCorrection = 64,
  kTransparent = 128,  // It may let paths pass.
  kCutout = 256,       // Material::cutout says how opaque it is.
  kHasVolume = 1 << 9,
  kOnlyVolume = 1 << 10,  // Its surface only bounds the volume.
  kVolumeVaries = 1 << 11,
  kVolumeProgram = 1 << 15,  // Otherwise Material::fill is exact, but on voxels.
  kWritesAovs = 1 << 12,
  kHasSubsurface = 1 << 13,
  kBentSubsurface = 1 << 14,  // The program must run at the exit too, for the normal.
  kTellsRaysApart = 1 << 16,  // Light samples see it otherwise than paths do.
  kCastsRays = 1 << 17,       // It has a node that calls find_hit().
  kBumped = 1 << 18,          // It has bump displacement, or a shader whose Normal is linked.
  kCubicVoxels = 1 << 19,
};

KERNEL_FN bool is_see_through_cutout(uint32_t flags) {
  return (flags & (kSeeThrough | kCutout)) == (kSeeThrough | kCutout);
}

// Whether a shadow ray through it has to run its program.
KERNEL_FN bool dims_by_program(uint32_t flags) {
  return (flags & (kSeeThrough | kCutout | kOnlyVolume)) == kSeeThrough;
}

struct alignas(16) Material {
  // Three slices of one graph, as places in SceneView::code.
  struct alignas(16) Programs {
    uint32_t surface;
    uint32_t shadow;
    uint32_t emission;
    uint32_t flags;
  } programs;
  struct alignas(16) Emission {
    float3 radiance;
    float pass_index;
  } emission;
  struct alignas(16) Transparency {
    float3 color;
    uint32_t sort_key;  // Equal for materials that run the same instructions.
  } transparency;
  struct alignas(16) Cutout {
    uint32_t image;  // Its alpha is the opacity.
    uint32_t attribute;
    uint32_t wrap;
  } cutout;
  uint32_t volume_program;
  float volume_step_rate;
  struct alignas(16) Fill {
    float3 extinction, scattering, emission;
    float phase[2];
    uint32_t is_fournier_forand;
  } fill;
};

// Plain materials have the first run of sort keys, and may have the first list of surfaces.
constexpr uint32_t kSurfaceLists = 2;
constexpr uint32_t kKeysPerList = 256;
constexpr uint32_t kSortKeys = kSurfaceLists * kKeysPerList;

enum class TexelFormat : uint32_t {
  Missing,
  Rgba8,
  Rgba16,
  RgbaHalf,
  RgbaFloat,
  Grey8,
  Grey16,
  GreyHalf,
  GreyFloat
};

struct alignas(16) Image {
  const void* texels;
  uint32_t width;
  uint32_t height;
  TexelFormat format;
  uint32_t srgb;
  uint32_t premultiplied;
};

// How much of the renderer a shading kernel holds. A material takes the smallest that will do.
enum class ShadingVariant : uint32_t {
  Plain,  // Common shaders, images and what they read: little to compile.
  Usual,  // Also procedural textures, colours and maths.
  Full,   // Also rare operations, extra passes, linking, subsurface, volumes, curves and motion.
};

}  // namespace kiln::kernel
