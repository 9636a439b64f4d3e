#pragma once

#include <functional>
#include <vector>

#include "engine/device/device.h"
#include "engine/film/denoiser.h"
#include "engine/film/passes.h"

namespace kiln {

// One tile's sums on the device.
class FilmBuffer {
 public:
  // Row by row, from the bottom.
  struct Plane {
    std::byte* data;
    size_t pixel_bytes;
  };

  explicit FilmBuffer(Device& device, Memory memory = Memory::Device)
      : device_(device),
        sums_(device, "the film", memory),
        list_(device, "the film", memory),
        pictures_(device, "the film", memory),
        aovs_(device, "the film"),
        pixels_(device, "the picture", Memory::Shared) {}

  static size_t bytes_per_pixel(const PassPlan& plan);
  bool has_room(uint64_t pixels, const PassPlan& plan) const;

  // Starts a tile with nothing in it. The plan must outlast the tile.
  kernel::FilmView begin(const scene::Rect& rect, const PassPlan& plan);

  // All of the tile's state.
  std::vector<Plane> planes() const;

  // With adaptive sampling, decides which pixels go on after `check.samples`.
  void check_convergence(Stream& stream, kernel::Launch launch, kernel::ConvergenceCheck check);

  // Plans each pixel's samples, unless `denoise` returns false. Returns what that did.
  using Denoise = std::function<bool(const film::DenoisePair&)>;
  bool steer(Stream& stream, kernel::Launch launch, kernel::Steering steering,
             const Denoise& denoise);

  // Returns what resolve() needs to deliver the result. Valid until the next tile.
  using DenoiseQuarters = std::function<bool(const film::DenoiseQuarters&)>;
  kernel::Quarters denoise_quarters(Stream& stream, kernel::Launch launch,
                                    kernel::Quarters quarters, const DenoiseQuarters& denoise);

  // How many of the first `samples` the mean pixel has taken.
  uint32_t mean_samples(Stream& stream, uint32_t samples) const;

  // The pixels that need samples in these rows, of which the first is a multiple of kBlockHeight.
  // Valid until the next call. The caller sets the samples with take_samples().
  kernel::Batch pixels_to_sample(Stream& stream, kernel::Launch launch, uint32_t first_row,
                                 uint32_t end_row);

  // The tile's passes so far, which took so long; valid until the next call.
  std::vector<PassPixels> resolve(Stream& stream, kernel::Launch launch, uint32_t samples,
                                  double seconds = 0);

 private:
  kernel::Batch rows(uint32_t first, uint32_t end) const;

  Device& device_;
  Buffer sums_, list_, pictures_, aovs_, pixels_;
  const PassPlan* plan_ = nullptr;
  kernel::FilmView view_ = {};
};

// The work of one sample of each of the batch's pixels.
uint32_t work_per_sample(const kernel::Batch& batch);
void take_samples(kernel::Batch& batch, uint32_t first, uint32_t count);

}  // namespace kiln
