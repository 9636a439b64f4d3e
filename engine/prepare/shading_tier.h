#pragma once

#include "engine/device/device.h"
#include "engine/prepare/material_store.h"
#include "engine/schedule/wave_features.h"

namespace kiln {

// Offers the device generated code for the scene's materials, as KILN_SHADING allows: "auto" swaps
// it in when it is ready, "generated" waits for it, and "interpreted" makes none.
struct ShadingTier {
  struct Inputs {
    // For each stage that runs programs, their topologies by number.
    std::map<kernel::Stage, std::map<uint32_t, shader::Shape>> stages;

    static Inputs of(const Materials& materials, const WaveFeatures& features);
    bool operator==(const Inputs&) const = default;
  };

  Device& device;

  explicit ShadingTier(Device& opened) : device(opened) {}
  // Returns whether it offered any.
  bool make(const Inputs& in, const std::stop_token& stop) const;
};

}  // namespace kiln
