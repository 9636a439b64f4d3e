#include "engine/session/session.h"

#include <deque>
#include <optional>

#include "engine/base/byte_sizes.h"
#include "engine/base/error.h"
#include "engine/base/host.h"
#include "engine/scene/bake.h"
#include "engine/scene/validate.h"
#include "engine/schedule/frame.h"
#include "engine/schedule/together.h"
#include "engine/session/damaged_files.h"
#include "engine/session/mesh_completer.h"
#include "engine/session/object_order.h"
#include "engine/session/session_device.h"

namespace kiln {
namespace {

uint64_t chosen_limit(uint64_t given) {
  const std::string variable = environment_variable("KILN_MEMORY_LIMIT");
  if (given == 0 && variable.find_first_not_of(" \t\r\n") != std::string::npos)
    given = parse_size(variable, "KILN_MEMORY_LIMIT");
  return given < kNoMemoryLimit ? given : 0;
}

}  // namespace

struct Session::State {
  DeviceChoice choice;
  uint64_t memory_limit = 0;
  Tracing tracing = Tracing::Auto;
  std::deque<SessionDevice> devices;
  MeshCompleter completer;
  DamagedFiles damaged;

  RenderStatistics render(const scene::Scene& given, const RenderOptions& options,
                          RenderListener& listener, const std::stop_token& stop);

  // A viewport uses only the first device, and so never starts the others.
  size_t start_work(const scene::Scene& scene, bool interactive) {
    const size_t count = interactive ? 1 : 1 + choice.helpers.size();
    std::vector<TextureDecoder*> decoders;
    for (size_t index = 0; index < count; ++index) {
      if (index == devices.size())
        devices.emplace_back(choice.helpers[index - 1], memory_limit, tracing);
      decoders.push_back(&devices[index].decoder());
    }
    TextureDecoder::start(decoders, scene);
    return count;
  }
};

Session::Session(const std::string& device, uint64_t memory_limit, Tracing tracing)
    : state_(std::make_unique<State>()) {
  state_->memory_limit = chosen_limit(memory_limit);
  state_->tracing = tracing_as_asked(tracing);
  state_->choice = choose_device(device);
  state_->devices.emplace_back(state_->choice.info, state_->memory_limit, state_->tracing);
}

Session::~Session() = default;

const DeviceChoice& Session::device() const { return state_->choice; }

void Session::prepare(const scene::Scene& scene) {
  state_->start_work(scene, false);
  state_->completer.start(scene.meshes);
}

RenderStatistics Session::State::render(const scene::Scene& given, const RenderOptions& options,
                                        RenderListener& listener, const std::stop_token& stop) {
  const Stopwatch watch;
  std::vector<FrameDevice*> frames(start_work(given, options.interactive));
  std::optional<scene::Scene> changed;
  if (is_baking(given.bake)) {
    if (options.interactive || options.divider > 1)
      throw Error(ErrorKind::InvalidArgument, "A viewport cannot bake");
    scene::check_references(given);
  }
  if (!options.interactive) changed = with_objects_in_order(given);
  if (is_baking(given.bake)) changed->settings = settings_for(given.bake, given.settings);
  if (completer.finish(given.meshes, stop))
    completer.put_results_in((changed ? *changed : changed.emplace(given)).meshes);
  const scene::Scene& scene = changed ? *changed : given;

  RenderStatistics statistics;
  const auto update = [&](size_t index, const std::stop_token& halt) {
    SessionDevice& device = devices[index];
    RenderListener unheard;
    std::vector<NamedTime> times =
        device.update(scene, options, index == 0 ? listener : unheard, halt);
    if (index == 0) statistics.preparation = std::move(times);
    frames[index] = &device.updated();
  };
  const auto wait = [&] { listener.on_progress({.activity = "Preparing the other devices"}); };
  run_together(frames.size(), update, wait, stop);
  statistics.prepare_seconds = watch.seconds();
  for (const std::string& warning : frames[0]->scene.warnings) listener.on_warning(warning);

  render_frame(scene, options, frames, listener, statistics, stop);
  return statistics;
}

RenderStatistics Session::render(const scene::Scene& given, const RenderOptions& options,
                                 RenderListener& listener, const std::stop_token& stop) try {
  while (true) {
    try {
      if (state_->damaged.empty()) return state_->render(given, options, listener, stop);
      scene::Scene mended = given;
      for (const std::string& warning : state_->damaged.replace_in(mended))
        listener.on_warning(warning);
      return state_->render(mended, options, listener, stop);
    } catch (const image::DamagedTiles& damage) {
      if (!state_->damaged.add(given, damage)) throw;
    }
  }
} catch (const std::bad_alloc&) {
  release();
  throw Error(ErrorKind::OutOfMemory, "The computer is out of memory");
} catch (const Error& error) {
  if (error.kind() == ErrorKind::OutOfMemory || error.kind() == ErrorKind::Device) release();
  throw;
}

void Session::release() {
  for (SessionDevice& device : state_->devices) device.release();
  state_->completer.clear();
  state_->damaged.clear();
}

}  // namespace kiln
