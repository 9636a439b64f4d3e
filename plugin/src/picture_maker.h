#pragma once

#include "engine/base/stopwatch.h"
#include "plugin/src/frame_store.h"
#include "plugin/src/pass_denoiser.h"
#include "plugin/src/pixel_buffers.h"
#include "plugin/src/renderer.h"

namespace kiln::plugin {

// Turns the tiles of one render into the host's pictures, denoised where the request asks.
class PictureMaker {
 public:
  // `denoiser` is null for none.
  PictureMaker(const scene::Settings& settings, const Request& request, PassDenoiser* denoiser,
               PixelBuffers& buffers, Listener& listener, std::stop_token stop);

  bool needs_guides() const;
  void add(const Tile& tile, const Progress& progress);
  // Denoises a frame of several tiles, in windows of at most `window_size` on a side.
  void finish(const Progress& progress, uint32_t window_size);
  void announce_denoising(Progress progress);

 private:
  bool is_due_for_denoising(const Tile& tile) const;
  bool is_for_host(const PassPixels& pass) const;
  void deliver_window(const scene::Rect& window, float input_scale);
  void deliver(const Tile& tile, bool finished, bool denoised);
  bool has_denoiser() const { return denoiser_ != nullptr && denoiser_->is_available(); }

  scene::Rect frame_;
  const Request& request_;
  PassDenoiser* denoiser_;
  PixelBuffers& buffers_;
  Listener& listener_;
  std::stop_token stop_;

  Stopwatch since_denoising_;
  double denoising_seconds_ = 0;

  // A tile's edge is denoised with its neighbours' pixels, so all wait for the last.
  FrameStore whole_;
};

}  // namespace kiln::plugin
