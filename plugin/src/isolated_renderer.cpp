#include "plugin/src/isolated_renderer.h"

#include <thread>

#include "engine/base/channel.h"
#include "engine/base/error.h"
#include "engine/base/host.h"
#include "engine/base/install.h"
#include "engine/base/stopwatch.h"
#include "engine/scene/edits.h"
#include "engine/scene/fields.h"
#include "plugin/src/records.h"
#include "plugin/src/version.h"

namespace kiln::plugin {
namespace {

constexpr double kTickSeconds = 0.05;
constexpr double kProgressSeconds = 0.1;
// With the ticks, these keep a cancelled render under a second.
constexpr double kCancelSeconds = 0.6;
constexpr double kReleaseSeconds = 0.3;
constexpr double kExitSeconds = 0.2;

std::vector<std::string> variables_for(const std::string& device, uint64_t memory_limit,
                                       Tracing tracing) {
  std::vector<std::string> variables;
  if (!device.empty()) variables.push_back("KILN_DEVICE=" + device);
  if (memory_limit > 0) {
    variables.push_back(
        "KILN_MEMORY_LIMIT=" + std::to_string(std::min(memory_limit, kNoMemoryLimit)) + "B");
  }
  if (tracing != Tracing::Default)
    variables.push_back(std::string("KILN_TRACING=") + name_of(tracing));
  // The driver opens eight queues of work, which takes much of its start, and Kiln has two streams.
  if (environment_variable("CUDA_DEVICE_MAX_CONNECTIONS").empty())
    variables.emplace_back("CUDA_DEVICE_MAX_CONNECTIONS=4");
  return variables;
}

// Passes on what the worker says during a render.
class Reports {
 public:
  Reports(Link& link, Listener* listener, std::stop_token stop)
      : link_(link), listener_(listener), stop_(std::move(stop)) {
    progress_.activity = "Starting";
  }

  void take(Message& message) {
    if (message.what == Say::Picture) {
      const auto picture = message.body.read<Picture>();
      if (wanted()) listener_->on_picture(picture);
      link_.send(Say::PictureTaken);
    } else if (message.what == Say::Warning) {
      if (wanted()) listener_->on_warning(message.body.read<std::string>());
    } else if (message.what == Say::Progress) {
      message.body.value(progress_);
      report_progress();
    }
  }

  // Hosts look for Esc in their progress callback.
  void repeat_progress_if_due() {
    if (since_progress_.seconds() >= kProgressSeconds) report_progress();
  }

 private:
  bool wanted() const { return listener_ != nullptr && !stop_.stop_requested(); }

  void report_progress() {
    if (wanted()) listener_->on_progress(progress_);
    since_progress_ = {};
  }

  Link& link_;
  Listener* listener_;
  std::stop_token stop_;
  Progress progress_;
  Stopwatch since_progress_;
};

}  // namespace

struct IsolatedRenderer::Worker {
  Worker(const std::vector<std::string>& variables, std::pair<Descriptor, Descriptor> ends,
         Descriptor pictures)
      : process({.command = {kiln_program().string(), "worker", version()},
                 .environment = variables,
                 .capture_output = false,
                 .passed_descriptors = {ends.second.number(), scene_memory().descriptor(),
                                        pictures.number()}}),
        link(std::move(ends.first), scene_memory(), std::move(pictures)) {}

  Process process;
  Link link;
  scene::Scene scene;  // What it has been sent.

  [[noreturn]] void report_death() {
    const std::optional<ProcessResult> result = process.wait_for(5);
    throw Error(ErrorKind::Worker,
                "Kiln's worker process " + (result ? result->describe() : "broke off"));
  }
};

IsolatedRenderer::IsolatedRenderer(const std::string& device, uint64_t memory_limit,
                                   Tracing tracing, double stall_seconds)
    : variables_(variables_for(device, memory_limit, tracing)), stall_seconds_(stall_seconds) {
  running_worker();
}

IsolatedRenderer::~IsolatedRenderer() { end_worker(2); }

IsolatedRenderer::Worker& IsolatedRenderer::running_worker() {
  if (worker_ && worker_->process.wait_for(0)) end_worker(0);
  const std::lock_guard lock(mutex_);
  if (abandoned_) throw Error(ErrorKind::Cancelled, "The session is closing");
  try {
    if (!worker_) {
      worker_ = std::make_unique<Worker>(variables_, make_pipe(), make_shared_file());
    }
  } catch (const Error& error) {
    throw Error(ErrorKind::Worker, error.what());
  }
  return *worker_;
}

void IsolatedRenderer::end_worker(double patience_seconds) {
  std::unique_lock lock(mutex_);
  std::unique_ptr<Worker> worker = std::move(worker_);
  lock.unlock();
  if (!worker) return;
  worker->process.kill();
  // A process that is stuck in the driver can take long to die.
  if (!worker->process.wait_for(patience_seconds)) {
    std::thread([dying = std::move(worker)] { dying->process.wait(); }).detach();
  }
}

int64_t IsolatedRenderer::worker_id() const {
  const std::lock_guard lock(mutex_);
  return worker_ && !worker_->process.wait_for(0) ? worker_->process.id() : 0;
}

void IsolatedRenderer::abandon() {
  const std::lock_guard lock(mutex_);
  abandoned_ = true;
  if (worker_) worker_->process.kill();
}

DetectedDevices IsolatedRenderer::detect_devices() {
  return ask(Say::WhichDevices).read<DetectedDevices>();
}

DeviceReport IsolatedRenderer::device(const std::stop_token& stop) {
  running_worker().link.send(Say::WhichDevice);
  return await_answer(nullptr, stop, kCancelSeconds).read<DeviceReport>();
}

std::string IsolatedRenderer::why_no_image_module() {
  return ask(Say::ImageModule).read<std::string>();
}

std::string IsolatedRenderer::why_unreadable(const scene::Image& image) {
  running_worker().link.send(Say::ProbeImage, image);
  return await_answer(nullptr, {}, 0).read<std::string>();
}

void IsolatedRenderer::prepare(const scene::Scene& scene) {
  send_edits(Say::Prepare, scene, nullptr);
}

RenderStatistics IsolatedRenderer::render(const scene::Scene& scene, const Request& request,
                                          Listener& listener, const std::stop_token& stop) {
  send_edits(Say::Render, scene, &request);
  // A viewport cancels at every edit, and would rather wait than upload its scene again.
  const double cancel_seconds = request.options.interactive ? stall_seconds_ : kCancelSeconds;
  auto statistics = await_answer(&listener, stop, cancel_seconds).read<RenderStatistics>();
  throw_if_stopped(stop);
  may_be_busy_ = false;
  return statistics;
}

void IsolatedRenderer::release() {
  if (worker_id() == 0) return end_worker(0);
  worker_->scene = {};
  // An image that is being decoded cannot be given up, and Esc must not wait for it.
  std::stop_source impatient;
  if (std::exchange(may_be_busy_, false)) impatient.request_stop();
  worker_->link.send(Say::Release);
  try {
    // A driver that failed to start stays so in its process. The next worker looks again.
    if (await_answer(nullptr, impatient.get_token(), kReleaseSeconds).read<bool>())
      end_worker(kExitSeconds);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::Cancelled) throw;
  }
}

void IsolatedRenderer::send_edits(Say what, const scene::Scene& scene, const Request* request) {
  Worker& worker = running_worker();
  may_be_busy_ = true;
  worker.link.write(what, [&](scene::Writer& writer) {
    scene::write_edits(worker.scene, scene, scene::Defaults::Omitted, writer);
    if (request != nullptr) writer.value(*request);
  });
  scene::catch_up(worker.scene, scene);
}

scene::Reader IsolatedRenderer::ask(Say question) {
  running_worker().link.send(question);
  return await_answer(nullptr, {}, 0);
}

scene::Reader IsolatedRenderer::await_answer(Listener* listener, const std::stop_token& stop,
                                             double cancel_seconds) {
  Message last = [&] {
    try {
      return await_last_message(listener, stop, cancel_seconds);
    } catch (...) {
      end_worker(kExitSeconds);
      throw;
    }
  }();
  if (last.what == Say::Answer) return std::move(last.body);
  const auto kind = last.body.read<ErrorKind>();
  // After a fault, CUDA is dead for the rest of the process.
  if (kind == ErrorKind::Device || kind == ErrorKind::Internal) end_worker(kExitSeconds);
  throw Error(kind, last.body.read<std::string>());
}

Message IsolatedRenderer::await_last_message(Listener* listener, const std::stop_token& stop,
                                             double cancel_seconds) {
  Link& link = worker_->link;
  const std::stop_callback on_stop(stop, [&] { link.send(Say::Cancel); });
  Reports reports(link, listener, stop);
  Stopwatch since_cancel;
  // Counted in ticks, so that time for which the host itself was suspended does not count.
  for (double silence = 0; silence < stall_seconds_;) {
    if (!stop.stop_requested()) since_cancel = {};
    if (since_cancel.seconds() > cancel_seconds) throw_if_stopped(stop);
    std::optional<Message> message = link.receive(kTickSeconds);
    if (link.closed()) worker_->report_death();
    silence = message ? 0 : silence + kTickSeconds;
    if (message) {
      if (message->what == Say::Answer || message->what == Say::Failure) return std::move(*message);
      reports.take(*message);
    }
    reports.repeat_progress_if_due();
  }
  throw Error(ErrorKind::Worker, "Kiln's worker process stopped responding, and was ended");
}

}  // namespace kiln::plugin
