#pragma once

#include <future>
#include <memory>

#include "engine/base/error.h"
#include "plugin/src/renderer.h"

namespace kiln::plugin {

// A denoiser that opens in the background, while the render that it is for gets going.
class OpeningDenoiser {
 public:
  // `gpu` is the one that it takes if the settings ask for one.
  OpeningDenoiser(const Denoising& denoising, int gpu)
      : library_(denoising.library),
        use_gpu_(denoising.use_gpu),
        denoiser_(
            std::async(std::launch::async,
                       [library = library_, gpu = use_gpu_ ? std::optional(gpu) : std::nullopt] {
                         return std::make_unique<film::Denoiser>(library, gpu);
                       })) {}

  bool suits(const Denoising& denoising) const {
    return library_ == denoising.library && use_gpu_ == denoising.use_gpu;
  }

  bool is_settled(std::chrono::milliseconds patience) const {
    return denoiser_.wait_for(patience) == std::future_status::ready;
  }

  // Throws an Error that says why there is none.
  film::Denoiser& get(const std::stop_token& stop) const {
    while (!is_settled(std::chrono::milliseconds(20))) throw_if_stopped(stop);
    return *denoiser_.get();
  }

 private:
  std::string library_;
  bool use_gpu_;
  std::shared_future<std::unique_ptr<film::Denoiser>> denoiser_;
};

}  // namespace kiln::plugin
