#pragma once

#include <functional>

#include "plugin/src/denoisers.h"

namespace kiln::plugin {

bool takes_denoising(const PassPixels& pass);
bool is_guide(std::string_view pass_name);

// Denoises the passes of one render as its settings ask. When a denoiser is missing or fails, it
// warns and takes the next best.
class PassDenoiser {
 public:
  using Warn = std::function<void(const std::string&)>;
  enum class Use { Frame, Viewport, BakedShadows };
  PassDenoiser(Denoisers& denoisers, const Denoising& settings, Use use, Warn warn,
               std::stop_token stop);

  bool is_available() const {
    return uses_optix_ || uses_temporal_model_ || uses_open_image_denoise_;
  }

  // The most pixels on a side to denoise at once. OptiX judges each window's brightness by itself,
  // so it gets a 4K frame whole.
  uint32_t window_size() const { return uses_optix_ ? 4096 : 2048; }

  // `color` is a copy of the pass, and `tile` has the guides. See DenoiseFrame for `input_scale`.
  void denoise(const Tile& tile, const PassPixels& pass, std::span<float> color, float input_scale);
  bool denoise(const film::DenoisePair& pair);
  bool denoise(film::DenoiseQuarters quarters);

 private:
  // Returns whether `work` succeeded. If not, `is_used` is turned off.
  bool attempt(bool& is_used, const char* consequence, const auto& work);
  void denoise_part(const Tile& tile, const PassPixels& pass, std::span<float> color,
                    float input_scale);
  bool denoise_alone(const film::DenoiseFrame& frame);
  void steady(const Tile& tile, const PassPixels& pass, std::span<float> color);

  Denoisers& denoisers_;
  const Denoising& settings_;
  Use use_;
  Warn warn_;
  std::stop_token stop_;
  bool uses_temporal_model_, uses_filter_, uses_optix_;
  bool uses_open_image_denoise_ = true, steers_ = true, takes_quarters_ = true;
};

}  // namespace kiln::plugin
