#pragma once

#include <cstdint>
#include <string>

namespace kiln {

struct RenderOptions {
  // Keeps every object movable instead of merging static meshes, and shows a picture as soon as
  // there is one.
  bool interactive = false;
  // Renders one pixel for each `divider` by `divider` pixels of the frame.
  uint32_t divider = 1;
  uint32_t sample_limit = 0;  // Stops after this many of the scene's samples; 0 is no limit.
  // Seconds between unfinished pictures of a tile; negative delivers only finished tiles.
  double picture_interval = 1.0;
  bool denoising_guides = false;  // Also renders the albedo and normal passes.
  bool motion_guide = false;      // Also renders the way to where each pixel was a frame before.
  bool steers = false;            // Adaptive sampling goes by RenderListener::denoise().
  bool catcher_parts = false;     // Also delivers the parts of a picture with caught shadows.
  bool quarters = false;          // Finished tiles go through RenderListener::denoise_quarters().
  bool time_kernels = false;      // Fills RenderStatistics::kernels, at some cost in speed.
  bool counts_rays = false;       // Likewise RenderStatistics::rays.
  bool interprets = false;        // Makes no generated materials, whatever KILN_SHADING says.
  // A file that keeps the samples so far, and that a render of the same scene goes on from.
  std::string checkpoint_path = {};
  double checkpoint_seconds = 60;  // Between writes of it.
};

}  // namespace kiln
