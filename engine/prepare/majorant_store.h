#pragma once

#include "engine/prepare/shader_context.h"
#include "engine/prepare/volume_survey.h"

namespace kiln {

// Runs the programs of textured volumes on the device, to make their grids of majorants.
class MajorantStore {
 public:
  static constexpr const char* kActivity = "Probing volumes";
  struct Inputs {
    std::vector<ShadedVolume> volumes;
    ShaderContext context;
    size_t cells;                       // For all of them.
    Unwatched<kernel::SceneView> view;  // Where the device has them and their context.
    bool operator==(const Inputs&) const = default;
  };

  // Finer cells spare null collisions, and these cost about as much to probe as one sample of the
  // picture. They do not follow the samples, so that ranges of those add up to the whole.
  static size_t cells_for(const scene::Settings& settings, bool is_interactive);

  explicit MajorantStore(Device& device)
      : device_(device), grids_(device, "volumes"), cells_(device, "volumes") {}

  kernel::MajorantsView make(const Inputs& in, const std::stop_token& stop);

 private:
  Device& device_;
  Buffer grids_, cells_;
};

}  // namespace kiln
