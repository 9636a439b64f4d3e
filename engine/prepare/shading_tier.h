#pragma once

#include "engine/device/device.h"
#include "engine/shader/link.h"

namespace kiln {

// Offers the device generated code for the scene's materials, as KILN_SHADING allows: "auto" swaps
// it in when it is ready, "generated" waits for it, and "interpreted" makes none.
struct ShadingTier {
  struct Inputs {
    std::vector<shader::Shape> topologies;
    bool is_full;
    bool operator==(const Inputs&) const = default;
  };

  Device& device;

  explicit ShadingTier(Device& opened) : device(opened) {}
  // Returns whether it offered any.
  bool make(const Inputs& in, const std::stop_token& stop) const;
};

}  // namespace kiln
