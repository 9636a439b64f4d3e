#include "plugin/src/denoisers.h"

#include "engine/backend/open_device.h"
#include "engine/base/futures.h"

namespace kiln::plugin {

void Denoisers::start(Opening& opening, const Denoising& settings) {
  const std::pair wanted(settings.library, settings.use_gpu
                                               ? std::optional(std::max(device_.ordinal, 0))
                                               : std::nullopt);
  if (opening.denoiser.valid() && opening.library_and_gpu == wanted) return;
  opening.library_and_gpu = wanted;
  const film::DenoiseOptions options = {settings.prefilter, settings.quality};
  const bool warms_up = &opening == &for_pictures_;
  opening.denoiser = std::async(std::launch::async, [wanted, options, warms_up] {
    auto denoiser = std::make_unique<film::Denoiser>(wanted.first, wanted.second);
    if (warms_up) denoiser->warm_up(options);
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
  if (!asks_for_optix) start(for_pictures_, settings);
  if (settings.steers_sampling && !is_interactive) start(for_steering_, settings);
}

film::Denoiser& Denoisers::open_image_denoise(const Denoising& settings,
                                              const std::stop_token& stop) {
  start(for_pictures_, settings);
  return *await(for_pictures_.denoiser, stop);
}

film::Denoiser& Denoisers::for_steering(const Denoising& settings, const std::stop_token& stop) {
  start(for_steering_, settings);
  return *await(for_steering_.denoiser, stop);
}

optix::Denoiser& Denoisers::optix(const std::stop_token& stop) {
  start_optix();
  return *await(optix_, stop);
}

bool Denoisers::is_settled(std::chrono::milliseconds patience) const {
  return for_pictures_.denoiser.valid() &&
         for_pictures_.denoiser.wait_for(patience) == std::future_status::ready;
}

}  // namespace kiln::plugin
