#pragma once

#include <future>
#include <map>
#include <memory>
#include <optional>

#include "engine/filters/temporal_filter.h"
#include "engine/optix/denoiser.h"
#include "plugin/src/renderer.h"

namespace kiln::plugin {

// The denoisers that outlast a render. They open in the background, while it gets going.
class Denoisers {
 public:
  explicit Denoisers(DeviceInfo device) : device_(std::move(device)) {}

  // Starts to open those that the settings ask for.
  void prepare(const Denoising& settings, bool is_interactive);

  // Each throws an Error that says why there is none.
  film::Denoiser& open_image_denoise(const Denoising& settings, const std::stop_token& stop);
  // A second one, which is ready long before the first has loaded its large networks.
  film::Denoiser& for_steering(const Denoising& settings, const std::stop_token& stop);
  optix::Denoiser& optix(const std::stop_token& stop);
  bool is_settled(std::chrono::milliseconds patience) const;  // Open Image Denoise's opening.

  filters::TemporalFilter& filter_of(const std::string& sequence) { return filters_[sequence]; }

  uint32_t pictures_in_sequence = 0;  // That OptiX's temporal model has had.

 private:
  struct Opening {
    std::pair<std::string, std::optional<int>> library_and_gpu;
    std::shared_future<std::unique_ptr<film::Denoiser>> denoiser;
  };

  void start(Opening& opening, const Denoising& settings);
  void start_optix();

  DeviceInfo device_;
  Opening for_pictures_, for_steering_;
  std::shared_future<std::unique_ptr<optix::Denoiser>> optix_;
  std::map<std::string, filters::TemporalFilter> filters_;
};

}  // namespace kiln::plugin
