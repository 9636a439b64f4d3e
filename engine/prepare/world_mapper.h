#pragma once

#include "engine/light/emitters.h"
#include "engine/prepare/shader_context.h"
#include "engine/schedule/wavefront.h"
#include "engine/shader/compile.h"

namespace kiln {

struct MappedWorld {
  kernel::WorldMap device_map = {};
  light::WorldRadiance radiance;
};

// Runs the world's program on the device, to make its importance map.
class WorldMapper {
 public:
  static constexpr const char* kActivity = "Mapping the world";
  struct Inputs {
    Shared<shader::CompiledMaterial> material;
    ShaderContext context;
    bool is_sampled;
    uint32_t resolution;     // 0 follows the next.
    uint32_t texture_width;  // Of its widest image, or 0.
    // Where the device has the material and its context, and the kernels that run them.
    Unwatched<kernel::SceneView> view;
    Unwatched<WaveFeatures> features;
    bool operator==(const Inputs&) const = default;
  };

  WorldMapper(Device& device, Wavefront& wavefront)
      : device_(device),
        wavefront_(wavefront),
        row_cdf_(device, "the world's map"),
        column_cdf_(device, "the world's map") {}

  MappedWorld make(const Inputs& in, const std::stop_token& stop);

 private:
  Device& device_;
  Wavefront& wavefront_;
  Buffer row_cdf_, column_cdf_;
};

}  // namespace kiln
