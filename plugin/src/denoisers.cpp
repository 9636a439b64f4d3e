#include "plugin/src/denoisers.h"

#include "engine/backend/open_device.h"
#include "engine/base/futures.h"

namespace kiln::plugin {

void Denoisers::start_open_image_denoise(const Denoising& settings) {
  const std::pair wanted(settings.library, settings.use_gpu
                                               ? std::optional(std::max(device_.ordinal, 0))
                                               : std::nullopt);
  if (open_image_denoise_.valid() && library_and_gpu_ == wanted) return;
  library_and_gpu_ = wanted;
  const film::DenoiseOptions options = {settings.prefilter, settings.quality};
  open_image_denoise_ = std::async(std::launch::async, [wanted, options] {
    auto denoiser = std::make_unique<film::Denoiser>(wanted.first, wanted.second);
    denoiser->warm_up(options);
    return denoiser;
  });
}

void Denoisers::start_optix() {
  if (optix_.valid()) return;
  optix_ = std::async(std::launch::async, [device = device_] {
    if (device.ordinal < 0) throw Error(ErrorKind::Device, "OptiX's denoiser needs an NVIDIA GPU");
    return std::make_unique<optix::Denoiser>(open_device(device));
  });
}

void Denoisers::prepare(const Denoising& settings, bool is_interactive) {
  const bool asks_for_optix = settings.denoiser == DenoiserKind::Optix;
  if (asks_for_optix || (settings.temporal && is_interactive)) start_optix();
  if (!asks_for_optix || settings.steers_sampling) start_open_image_denoise(settings);
}

film::Denoiser& Denoisers::open_image_denoise(const Denoising& settings,
                                              const std::stop_token& stop) {
  start_open_image_denoise(settings);
  return *await(open_image_denoise_, stop);
}

optix::Denoiser& Denoisers::optix(const std::stop_token& stop) {
  start_optix();
  return *await(optix_, stop);
}

bool Denoisers::is_settled(std::chrono::milliseconds patience) const {
  return open_image_denoise_.valid() &&
         open_image_denoise_.wait_for(patience) == std::future_status::ready;
}

}  // namespace kiln::plugin
