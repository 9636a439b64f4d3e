// The kiln_session_* functions of the C interface.

#include <atomic>
#include <filesystem>
#include <mutex>

#include "engine/base/paths.h"
#include "engine/scene/check_fields.h"
#include "plugin/src/api/items.h"
#include "plugin/src/api/options.h"
#include "plugin/src/api/scene.h"
#include "plugin/src/api/tile_view.h"

using namespace kiln;
using namespace kiln::api;

struct kiln_session {
  std::unique_ptr<plugin::Renderer> renderer;
  std::atomic<bool> busy = false;
  std::mutex stop_mutex;
  std::stop_source stop;

  // What the host has been given pointers to.
  plugin::DeviceReport device_report;
  kiln_device device{};
  std::string why_no_image;
  kiln_statistics statistics = zeroed<kiln_statistics>();
};

namespace {

class Callbacks : public plugin::Listener {
 public:
  explicit Callbacks(const kiln_render_options& options) : options_(options) {}

  void on_picture(const plugin::Picture& picture) override {
    if (options_.on_tile != nullptr) options_.on_tile(options_.user, TileView(picture).get());
  }
  void on_progress(const Progress& progress) override {
    const auto report = to_c<kiln_progress>(progress);
    if (options_.on_progress != nullptr) options_.on_progress(options_.user, &report);
  }
  void on_warning(const std::string& message) override {
    if (options_.on_warning != nullptr) options_.on_warning(options_.user, message.c_str());
  }

 private:
  kiln_render_options options_;
};

// Refuses a call that overlaps another, such as one from inside a callback.
template <typename Body>
kiln_status exclusively(kiln_session* session, const Body& body) {
  return guarded([&] {
    if (required(session, "The session").busy.exchange(true)) {
      throw Error(ErrorKind::InvalidArgument, "The session is busy with another call");
    }
    const auto leave = [](kiln_session* entered) { entered->busy = false; };
    const std::unique_ptr<kiln_session, decltype(leave)> on_leaving(session, leave);
    body();
  });
}

std::stop_token fresh_stop(kiln_session& session) {
  const std::lock_guard lock(session.stop_mutex);
  session.stop = {};
  return session.stop.get_token();
}

}  // namespace

kiln_status kiln_session_create(const kiln_session_options* options, kiln_session** session) {
  return guarded([&] {
    kiln_session*& result = required(session, "The result");
    auto created = std::make_unique<kiln_session>();
    created->renderer = renderer_for(options);
    result = created.release();
  });
}

void kiln_session_destroy(kiln_session* session) { delete session; }

kiln_status kiln_session_device(kiln_session* session, const kiln_device** device) {
  return exclusively(session, [&] {
    const kiln_device*& result = required(device, "The result");
    session->device_report = session->renderer->device(fresh_stop(*session));
    session->device = to_c<kiln_device>(session->device_report);
    result = &session->device;
  });
}

kiln_status kiln_session_load_image_module(kiln_session* session, const char** why_not) {
  return exclusively(session, [&] {
    const char*& result = required(why_not, "The result");
    session->why_no_image = session->renderer->why_no_image_module();
    result = session->why_no_image.c_str();
  });
}

kiln_status kiln_session_probe_image(kiln_session* session, const kiln_image* image,
                                     const char** why_not) {
  return exclusively(session, [&] {
    const char*& result = required(why_not, "The result");
    session->why_no_image = session->renderer->why_unreadable(item_of(image));
    result = session->why_no_image.c_str();
  });
}

kiln_status kiln_session_prepare(kiln_session* session, const kiln_scene* scene) {
  return exclusively(session,
                     [&] { session->renderer->prepare(required(scene, "The scene").contents); });
}

kiln_status kiln_session_render(kiln_session* session, const kiln_scene* scene,
                                const kiln_render_options* options) {
  return exclusively(session, [&] {
    const std::stop_token stop = fresh_stop(*session);
    constexpr const char* kName = "The render's options";
    const auto given = copy_in(options, kName);
    scene::check_fields(kName, given);
    plugin::Request request{.options = {}, .denoising = denoising_of(given.denoising)};
    request.options.picture_interval = given.on_tile == nullptr ? -1 : given.picture_interval;
    // The host may have changed its folder since its worker started.
    if (const std::string path = text_of(given.checkpoint_path); !path.empty())
      request.options.checkpoint_path = absolute_path(path).string();
    request.options.checkpoint_seconds = given.checkpoint_seconds;
    const scene::Scene snapshot = required(scene, "The scene").contents;
    Callbacks callbacks(given);
    session->statistics =
        to_c<kiln_statistics>(session->renderer->render(snapshot, request, callbacks, stop));
  });
}

void kiln_session_cancel(kiln_session* session) {
  if (session == nullptr) return;
  const std::lock_guard lock(session->stop_mutex);
  session->stop.request_stop();
}

kiln_status kiln_session_statistics(kiln_session* session, const kiln_statistics** statistics) {
  return exclusively(session, [&] { required(statistics, "The result") = &session->statistics; });
}

kiln_status kiln_session_release(kiln_session* session) {
  return exclusively(session, [&] { session->renderer->release(); });
}

int64_t kiln_session_worker_id(const kiln_session* session) {
  return session == nullptr ? 0 : session->renderer->worker_id();
}
