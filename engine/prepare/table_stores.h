#pragma once

// The lookup tables on the device.

#include "engine/device/device.h"
#include "engine/prepare/view_settings.h"
#include "engine/shader/working_space.h"
#include "engine/tables/tables.h"

namespace kiln {

struct EnergyTableStore {
  using Inputs = std::optional<shader::RgbRows>;  // The working space.

  Buffer buffer;

  explicit EnergyTableStore(Device& device) : buffer(device, "the energy tables") {}
  const kernel::EnergyTables* make(const Inputs& space, const std::stop_token& /*stop*/) {
    return buffer.upload(std::span(energy_tables_in(space).get(), 1));
  }
};

struct PixelFilterStore {
  using Inputs = std::pair<scene::PixelFilter, float>;  // With its width.

  Buffer buffer;

  explicit PixelFilterStore(Device& device) : buffer(device, "the pixel filter") {}
  const float* make(const Inputs& in, const std::stop_token& /*stop*/) {
    return buffer.upload(filter_offsets(in.first, in.second));
  }
};

struct JitterStore {
  using Inputs = std::pair<scene::Jitter, std::array<float, 2>>;  // With its fixed offset.

  Buffer buffer;

  explicit JitterStore(Device& device) : buffer(device, "the pixel filter") {}
  const kernel::float2* make(const Inputs& in, const std::stop_token& /*stop*/) {
    return buffer.upload(jitter_offsets(in.first, in.second));
  }
};

}  // namespace kiln
