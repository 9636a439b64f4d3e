#pragma once

#include <vector>

#include "engine/device/device.h"
#include "engine/render/report.h"

namespace kiln {

// One tile's passes on the device.
class FilmBuffer {
 public:
  explicit FilmBuffer(Device& device)
      : device_(device),
        sums_(device, "the film"),
        pixels_(device, "the picture", Memory::Shared) {}

  // Starts a tile with nothing in it.
  kernel::FilmView begin(const scene::Rect& rect, bool guides);

  // The tile's passes so far; valid until the next call.
  std::vector<PassPixels> resolve(Stream& stream, kernel::Launch launch, uint32_t samples,
                                  float exposure);

 private:
  Device& device_;
  Buffer sums_, pixels_;
};

}  // namespace kiln
