#pragma once

// In a bake, the frame's pixels are texels on one instance, and paths start there.

#include "kernel/base/vector.h"

namespace kiln::kernel {

enum class BakeMode : uint32_t {
  None,
  Light,
  Occlusion,
  // From here on, a path ends at the surface that it starts on, or sooner.
  Surface,
  Normal,
  Position,
  Environment,
};

// What a bake leaves out.
enum BakeOmission : uint32_t {
  kNoDirectLight = 1,
  kNoDiffuse = 2,
  kNoGlossy = 4,
  kNoTransmission = 8,
  kNoEmission = 16,
};

struct BakeView {
  BakeMode mode;
  uint32_t omissions;
  uint32_t instance;
  uint32_t from_camera;
  uint32_t width;  // The arrays have so many texels in each row.
  // kiln_bake describes them.
  const uint32_t* triangles;
  const float2* weights;
  const float4* differentials;
  const uint32_t* seeds;

  KERNEL_FN bool omits(uint32_t any) const { return (omissions & any) != 0; }
  KERNEL_FN uint64_t texel_of(uint32_t pixel) const {
    return uint64_t(pixel >> 16) * width + (pixel & 0xFFFF);
  }
  KERNEL_FN bool is_empty(uint32_t pixel) const {
    return mode != BakeMode::None && load(triangles + texel_of(pixel)) == kNone;
  }
  // What a pixel's random numbers depend on.
  KERNEL_FN uint32_t noise_of(uint32_t pixel) const {
    return seeds != nullptr ? load(seeds + texel_of(pixel)) : pixel;
  }
};

}  // namespace kiln::kernel
