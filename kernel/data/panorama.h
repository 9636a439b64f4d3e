#pragma once

#include "kernel/base/platform.h"

namespace kiln::kernel {

enum class PanoramaKind : uint32_t {
  None,
  Equirectangular,
  CubemapFace,
  MirrorBall,
  Equidistant,
  Equisolid,
  Polynomial,
  Cylindrical,
};

struct Panorama {
  PanoramaKind kind;
  float widest_angle;   // Of a fisheye, from the axis.
  float polynomial[5];  // That angle, by the distance from the centre.
};

// An eye that turns with each ray, so that a panorama has depth all around.
struct SphericalStereo {
  float eye_offset;            // To the right.
  float inverse_convergence;   // 0 for parallel eyes.
  float merge_from, merge_to;  // The latitudes between which the eyes meet.
};

}  // namespace kiln::kernel
