#include "engine/session/session.h"

#include <future>
#include <optional>

#include "engine/base/error.h"
#include "engine/render/frame.h"
#include "engine/session/object_order.h"

namespace kiln {

struct Session::State {
  struct Uploaded {
    DeviceScene scene;
    Wavefront wavefront;
    FilmBuffer film;
    explicit Uploaded(Device& device) : scene(device), wavefront(device), film(device) {}
  };

  DeviceChoice choice;
  std::shared_future<std::unique_ptr<Device>> device;
  TextureDecoder decoder;
  std::optional<Uploaded> uploaded;
};

Session::Session(const std::string& device, uint64_t) : state_(std::make_unique<State>()) {
  state_->choice = choose_device(device);
  state_->device = std::async(std::launch::async, open_device, state_->choice.info);
}

Session::~Session() = default;

const DeviceChoice& Session::device() const { return state_->choice; }

void Session::prepare(const scene::Scene& scene) { state_->decoder.start(scene); }

RenderStatistics Session::render(const scene::Scene& scene, const RenderOptions& options,
                                 RenderListener& listener, const std::stop_token& stop) try {
  const Stopwatch watch;
  prepare(scene);
  while (state_->device.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready)
    throw_if_stopped(stop);
  Device& device = *state_->device.get();
  State::Uploaded& uploaded =
      state_->uploaded ? *state_->uploaded : state_->uploaded.emplace(device);

  RenderStatistics statistics;
  Steps steps(device, listener, stop);
  uploaded.scene.update(options.interactive ? scene : with_objects_in_order(scene), options,
                        state_->decoder, uploaded.wavefront, steps);
  statistics.preparation = steps.finish();
  statistics.prepare_seconds = watch.seconds();
  for (const std::string& warning : uploaded.scene.warnings()) listener.on_warning(warning);

  render_frame(scene, options, uploaded.scene, device, uploaded.wavefront, uploaded.film, listener,
               statistics, stop);
  return statistics;
} catch (const std::bad_alloc&) {
  release();
  throw Error(ErrorKind::OutOfMemory, "The computer is out of memory");
} catch (const Error& error) {
  if (error.kind() == ErrorKind::OutOfMemory || error.kind() == ErrorKind::Device) release();
  throw;
}

void Session::release() {
  state_->uploaded.reset();
  state_->decoder = {};
}

}  // namespace kiln
