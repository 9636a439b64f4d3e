#pragma once

// What a render tells its host.

#include <cstdint>
#include <string>
#include <vector>

#include "engine/device/tracer.h"
#include "engine/film/denoiser.h"
#include "engine/film/passes.h"

namespace kiln {

// Valid during the call that delivers it.
struct Tile {
  scene::Rect rect;  // In the frame's pixels; with a divider, in those of the smaller frame.
  uint32_t samples;
  bool finished;
  std::vector<PassPixels> passes;  // Combined comes first.
};

enum class Phase : uint32_t { Preparing, Compiling, Rendering };

struct Progress {
  Phase phase = Phase::Preparing;
  std::string activity;  // For people, such as "Building the BVH".
  double fraction = 0;   // Of the sampling of the whole frame.
  uint32_t sample = 0;   // Of the current tile.
  uint32_t sample_count = 0;
  uint32_t tile = 0;
  uint32_t tile_count = 0;
  double seconds_left = -1;  // Negative while unknown.
  uint64_t device_bytes = 0;
  // It rises while a device works, also when all paths have started and `fraction` stands still.
  uint64_t waves = 0;
};

class RenderListener {
 public:
  virtual ~RenderListener() = default;
  virtual void on_tile(const Tile& /*tile*/) {}
  virtual void on_progress(const Progress& /*progress*/) {}
  // Something will look different from Cycles. Every render repeats all that apply.
  virtual void on_warning(const std::string& /*message*/) {}
  // For RenderOptions::steers. After a false, adaptive sampling goes on by the pixels' own noise.
  virtual bool denoise(const film::DenoisePair& /*pair*/) { return false; }
  // For RenderOptions::quarters. After a false, the pass kQuartersPart has no weight.
  virtual bool denoise_quarters(const film::DenoiseQuarters& /*quarters*/) { return false; }
};

struct NamedTime {
  std::string name;
  double seconds = 0;
};

struct RenderStatistics {
  double prepare_seconds = 0;
  double render_seconds = 0;
  uint64_t paths = 0;                 // Pixels times samples.
  uint64_t peak_device_bytes = 0;     // Of the device that used the most.
  uint64_t spilled_bytes = 0;         // Of the scene, kept in host memory for lack of room.
  std::vector<uint64_t> device_rows;  // Rows times samples, for each device.
  bool hardware_tracing = false;      // These two are of the first device.
  RayTally rays;
  std::vector<NamedTime> preparation;
  std::vector<NamedTime> kernels;
};

}  // namespace kiln
