#include "plugin/src/viewport.h"

#include "engine/base/stopwatch.h"
#include "plugin/src/failure.h"

namespace kiln::plugin {
namespace {

// During a drag the next edit comes sooner than this, and would have to wait for a full sample.
constexpr auto kSettleTime = std::chrono::milliseconds(50);
constexpr double kPictureSeconds = 0.1;

bool differ_only_in_view(const scene::Scene& one, const scene::Scene& other) {
  return one.objects == other.objects && one.meshes == other.meshes &&
         one.materials == other.materials && one.lights == other.lights &&
         one.images == other.images && one.world == other.world && one.settings == other.settings;
}

}  // namespace

Viewport::Viewport(std::unique_ptr<Renderer> renderer)
    : renderer_(std::move(renderer)),
      thread_([this](const std::stop_token& closing) { run(closing); }) {}

Viewport::~Viewport() {
  thread_.request_stop();
  renderer_->abandon();
  thread_.join();
}

void Viewport::change_state(const auto& how) {
  const std::lock_guard lock(mutex_);
  how();
  ++state_.serial;
  changed_.notify_all();
}

void Viewport::restart(scene::Scene scene, const ViewportOptions& options) {
  std::optional<Job> job = Job{std::move(scene), options};
  std::stop_source outdated;
  change_state([&] {
    job->restart = ++restarts_;
    waiting_.swap(job);
    outdated = refining_;
    state_.error.reset();
    state_.finished = false;
  });
  outdated.request_stop();
}

void Viewport::pause(bool paused) {
  const std::lock_guard lock(mutex_);
  paused_ = paused;
  changed_.notify_all();
}

ViewportState Viewport::state(uint64_t serial, double seconds) {
  std::unique_lock lock(mutex_);
  if (seconds > 0)
    changed_.wait_for(lock, std::chrono::duration<double>(seconds),
                      [&] { return state_.serial != serial; });
  return state_;
}

void Viewport::run(const std::stop_token& closing) {
  while (std::optional<Job> job = next_job(closing)) {
    try {
      find_device();
      const uint32_t start_sample = job->options.denoising.start_sample;
      add_to_sequence(*job);
      render_first_picture(*job, closing);
      job->options.denoising.temporal = false;
      job->options.denoising.start_sample = start_sample;
      if (refine(*job, closing)) finish(*job, std::nullopt);
    } catch (...) {
      const Error error = current_error();
      if (error.kind() != ErrorKind::Cancelled) finish(*job, error);
    }
  }
}

std::optional<Viewport::Job> Viewport::next_job(const std::stop_token& closing) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, closing, [&] { return waiting_ && !paused_; });
  if (closing.stop_requested()) return std::nullopt;
  return std::exchange(waiting_, std::nullopt);
}

void Viewport::find_device() {
  if (state(0, 0).device) return;
  const DeviceReport device = renderer_->device({});
  change_state([&] { state_.device = device; });
}

// A moving view is denoised from its first sample.
void Viewport::add_to_sequence(Job& job) {
  Denoising& denoising = job.options.denoising;
  denoising.follows = last_scene_ && differ_only_in_view(*last_scene_, job.scene);
  last_scene_.reset();
  if (!denoising.temporal) return;
  denoising.start_sample = 1;
  last_scene_ = job.scene;
}

void Viewport::render_first_picture(const Job& job, const std::stop_token& closing) {
  current_warnings_.clear();
  RenderOptions options;
  options.divider = divider_.choose(rendered_rect(job.scene.settings), job.options.pixel_size);
  options.sample_limit = 1;
  options.picture_interval = -1;
  const Stopwatch stopwatch;
  const RenderStatistics statistics = render(job, options, closing);
  // Larger pixels would not shorten the preparation.
  const double seconds = std::max(stopwatch.seconds() - statistics.prepare_seconds, 0.0);
  divider_.learn(seconds, job.options.frame_seconds);
}

bool Viewport::refine(const Job& job, const std::stop_token& closing) {
  std::stop_source stop;
  {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, closing, kSettleTime, [&] { return waiting_.has_value(); });
    changed_.wait(lock, closing, [&] { return waiting_ || !paused_; });
    if (waiting_) return false;
    refining_ = stop;
  }
  const std::stop_callback on_closing(closing, [&] { stop.request_stop(); });
  RenderOptions options;
  options.divider = job.options.pixel_size;
  options.picture_interval = kPictureSeconds;
  render(job, options, stop.get_token());
  return true;
}

RenderStatistics Viewport::render(const Job& job, const RenderOptions& options,
                                  const std::stop_token& stop) {
  throw_if_stopped(stop);
  current_restart_ = job.restart;
  current_divider_ = options.divider;
  current_stop_ = stop;
  Request request{options, job.options.denoising};
  request.options.interactive = true;
  return renderer_->render(job.scene, request, *this, stop);
}

void Viewport::finish(const Job& job, const std::optional<Error>& error) {
  change_state([&] {
    if (error && error->kind() != ErrorKind::InvalidArgument) state_.device.reset();
    if (job.restart != restarts_) return;
    state_.error = error;
    state_.finished = true;
    state_.warnings = current_warnings_;
  });
}

void Viewport::wait_while_paused() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, current_stop_, [&] { return !paused_; });
}

void Viewport::on_picture(const Picture& picture) {
  wait_while_paused();
  if (current_stop_.stop_requested()) return;
  change_state([&] {
    state_.picture = picture;
    ++state_.picture_serial;
    state_.picture_restart = current_restart_;
    state_.picture_divider = current_divider_;
    state_.warnings = current_warnings_;
  });
}

void Viewport::on_progress(const Progress& progress) {
  wait_while_paused();
  change_state([&] { state_.progress = progress; });
}

void Viewport::on_warning(const std::string& message) {
  if (std::ranges::find(current_warnings_, message) == current_warnings_.end()) {
    current_warnings_.push_back(message);
  }
}

}  // namespace kiln::plugin
