#pragma once

#include "engine/base/stopwatch.h"
#include "plugin/src/opening_denoiser.h"
#include "plugin/src/pixel_buffers.h"
#include "plugin/src/renderer.h"

namespace kiln::plugin {

// Turns the tiles of one render into the host's pictures, denoised where the request asks.
class PictureMaker {
 public:
  // `denoiser` is null for none.
  PictureMaker(const scene::Settings& settings, const Request& request,
               const OpeningDenoiser* denoiser, PixelBuffers& buffers, Listener& listener,
               std::stop_token stop);

  bool needs_guides() const;
  void add(const Tile& tile, const Progress& progress);
  void finish(const Progress& progress);

 private:
  bool is_due_for_denoising(const Tile& tile) const;
  void keep_for_later(const Tile& tile);
  void deliver(const Tile& tile, bool finished, bool denoised);
  void announce_denoising(Progress progress);
  void use_denoiser(const auto& work);
  void denoise(const Tile& tile, std::span<float> color);

  scene::Rect frame_;
  const Request& request_;
  const OpeningDenoiser* denoiser_;
  PixelBuffers& buffers_;
  Listener& listener_;
  std::stop_token stop_;

  Stopwatch since_denoising_;
  double denoising_seconds_ = 0;

  // A frame of several tiles is denoised whole, at the end, or their edges would show.
  struct WholePass {
    std::string name;
    uint32_t channels;
    std::vector<float> values;
  };
  std::vector<WholePass> whole_;
  uint32_t whole_samples_ = 0;
};

}  // namespace kiln::plugin
