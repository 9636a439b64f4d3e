#include "plugin/src/api/options.h"

#include "engine/scene/check_fields.h"
#include "plugin/src/api/boundary.h"
#include "plugin/src/isolated_renderer.h"
#include "plugin/src/local_renderer.h"
#include "plugin/src/records.h"

namespace kiln::api {

std::unique_ptr<plugin::Renderer> renderer_for(const kiln_session_options* given) {
  const auto options = complete(given, kiln_session_options_init, "The session's options");
  scene::check_number("The session's options", "stall_seconds", options.stall_seconds,
                      {1, scene::kAny});
  const std::string device = text_of(options.device);
  if (options.isolated == 0)
    return std::make_unique<plugin::LocalRenderer>(device, options.memory_limit, scene_memory());
  return std::make_unique<plugin::IsolatedRenderer>(device, options.memory_limit,
                                                    options.stall_seconds);
}

plugin::Denoising denoising_of(const kiln_denoising* given) {
  if (given == nullptr) return {};
  auto denoising = from_c<plugin::Denoising>(complete(given, kiln_denoising_init, "Denoising"));
  scene::check_fields("Denoising", denoising);
  denoising.enabled = true;
  return denoising;
}

}  // namespace kiln::api

void kiln_session_options_init(kiln_session_options* options, size_t size) {
  auto defaults = kiln::api::zeroed<kiln_session_options>();
  defaults.device = "";
  defaults.stall_seconds = kiln::api::kStallSeconds;
  kiln::api::give(defaults, options, size);
}

void kiln_denoising_init(kiln_denoising* denoising, size_t size) {
  kiln::api::give_defaults<kiln::plugin::Denoising>(denoising, size);
}
