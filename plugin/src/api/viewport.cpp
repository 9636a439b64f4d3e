// The kiln_viewport_* functions of the C interface.

#include "plugin/src/viewport.h"

#include "engine/scene/check_fields.h"
#include "plugin/src/api/options.h"
#include "plugin/src/api/scene.h"
#include "plugin/src/api/tile_view.h"

using namespace kiln;
using namespace kiln::api;

namespace {

// A viewport's state as C sees it.
class StateView {
 public:
  StateView(plugin::ViewportState state, int64_t worker_id) : kept_(std::move(state)) {
    state_.serial = kept_.serial;
    state_.status = kept_.error ? status_of(kept_.error->kind()) : kiln_status{KILN_OK};
    state_.error = kept_.error ? kept_.error->what() : "";
    state_.finished = kept_.finished ? 1 : 0;
    if (kept_.device) state_.device = &device_.emplace(to_c<kiln_device>(*kept_.device));
    state_.progress = &progress_;
    for (const std::string& warning : kept_.warnings) warnings_.push_back(warning.c_str());
    state_.warning_count = warnings_.size();
    state_.warnings = warnings_.data();
    if (kept_.picture) state_.picture = picture_.emplace(*kept_.picture).get();
    state_.picture_serial = kept_.picture_serial;
    state_.picture_restart = kept_.picture_restart;
    state_.picture_divider = kept_.picture_divider;
    state_.worker_id = worker_id;
  }

  const kiln_viewport_state* get() const { return &state_; }

 private:
  plugin::ViewportState kept_;
  kiln_progress progress_ = to_c<kiln_progress>(kept_.progress);
  std::optional<kiln_device> device_;
  std::optional<TileView> picture_;
  std::vector<const char*> warnings_;
  kiln_viewport_state state_ = zeroed<kiln_viewport_state>();
};

}  // namespace

struct kiln_viewport {
  plugin::Viewport viewport;
  std::unique_ptr<StateView> polled;
};

kiln_status kiln_viewport_create(const kiln_session_options* options, kiln_viewport** viewport) {
  return guarded([&] {
    kiln_viewport*& result = required(viewport, "The result");
    result = new kiln_viewport{.viewport = plugin::Viewport(renderer_for(options)), .polled = {}};
  });
}

void kiln_viewport_destroy(kiln_viewport* viewport) { delete viewport; }

kiln_status kiln_viewport_restart(kiln_viewport* viewport, const kiln_scene* scene,
                                  const kiln_viewport_options* options) {
  return guarded([&] {
    constexpr const char* kName = "The viewport's options";
    const auto given = copy_in(options, kName);
    scene::check_fields(kName, given);
    auto wanted = from_c<plugin::ViewportOptions>(given);
    wanted.denoising = denoising_of(given.denoising);
    required(viewport, "The viewport")
        .viewport.restart(required(scene, "The scene").contents, wanted);
  });
}

kiln_status kiln_viewport_pause(kiln_viewport* viewport, kiln_bool paused) {
  return guarded([&] { required(viewport, "The viewport").viewport.pause(paused != 0); });
}

kiln_status kiln_viewport_poll(kiln_viewport* viewport, double wait_seconds,
                               const kiln_viewport_state** state) {
  return guarded([&] {
    const kiln_viewport_state*& result = required(state, "The result");
    auto& [running, polled] = required(viewport, "The viewport");
    scene::check_number("The poll", "wait_seconds", wait_seconds, {0, 86400});
    plugin::ViewportState latest = running.state(polled ? polled->get()->serial : 0, wait_seconds);
    polled = std::make_unique<StateView>(std::move(latest), running.worker_id());
    result = polled->get();
  });
}
