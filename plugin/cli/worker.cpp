// The other end of IsolatedRenderer. The main thread reads, so that a cancel is heard at once;
// a second one owns the engine; a third shows that the process is alive.

#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <thread>
#include <tuple>

#include "engine/base/program.h"
#include "engine/image/module.h"
#include "engine/scene/edits.h"
#include "engine/scene/fields.h"
#include "plugin/cli/command.h"
#include "plugin/src/failure.h"
#include "plugin/src/link.h"
#include "plugin/src/local_renderer.h"
#include "plugin/src/records.h"
#include "plugin/src/version.h"

namespace kiln::cli {
namespace {

using plugin::Say;

// With so many pictures not yet taken, the render waits for the host, which is how it pauses.
constexpr int kMostPicturesAhead = 2;

class Worker : plugin::Listener {
 public:
  // Ends the process, which is far quicker than taking the engine apart.
  [[noreturn]] void serve() {
    std::thread([this] { run_jobs(); }).detach();
    std::thread([this] { show_life(); }).detach();
    try {
      while (!link_.closed()) {
        if (std::optional<plugin::Message> message = link_.receive(60)) take(*message);
      }
    } catch (...) {
      (void)std::fprintf(stderr, "Kiln's worker: %s\n", plugin::current_error().what());
      std::_Exit(kExitFailure);
    }
    std::_Exit(0);
  }

 private:
  void take(plugin::Message& message) {
    switch (message.what) {
      case Say::WhichDevices: return answer_now(plugin::detect_devices);
      case Say::ImageModule: return answer_now(image::why_no_image_module);
      case Say::ProbeImage:
        return answer_now([&] { return image::why_unreadable(message.body.read<scene::Image>()); });
      case Say::WhichDevice: return answer_in_turn([this] { return renderer().device({}); });
      case Say::Prepare: return take_prepare(message.body);
      case Say::Render: return take_render(message.body);
      case Say::Release: return take_release();
      case Say::Cancel: stop_.request_stop(); return;
      case Say::PictureTaken: return change([&] { --pictures_ahead_; });
      default: throw Error(ErrorKind::Internal, "The library sent an unknown message");
    }
  }

  void take_prepare(scene::Reader& body) {
    scene::apply_edits(body, scene_);
    change([&] { to_prepare_ = scene_; });
  }

  void take_render(scene::Reader& body) {
    scene::apply_edits(body, scene_);
    stop_ = {};
    change([&] { to_prepare_.reset(); });
    answer_in_turn(
        [this, scene = scene_, request = body.read<plugin::Request>(), stop = stop_.get_token()] {
          last_progress_ = {};
          return renderer().render(scene, request, *this, stop);
        });
  }

  void take_release() {
    scene_ = {};
    change([&] { to_prepare_.reset(); });
    answer_in_turn([this] {
      if (renderer_) renderer_->release();
      trim_heap();
      return renderer_ && !renderer_->device({}).why_cpu.empty();
    });
  }

  void answer_now(const auto& question) {
    ++open_questions_;
    answer(question);
  }

  void answer_in_turn(auto question) {
    ++open_questions_;
    change(
        [&] { jobs_.emplace_back([this, question = std::move(question)] { answer(question); }); });
  }

  void answer(const auto& question) {
    try {
      link_.send(Say::Answer, question());
    } catch (...) {
      const Error error = plugin::current_error();
      link_.send(Say::Failure, error.kind(), std::string(error.what()));
    }
    --open_questions_;
  }

  void change(const auto& how) {
    const std::lock_guard lock(mutex_);
    how();
    changed_.notify_all();
  }

  plugin::LocalRenderer& renderer() {
    if (!renderer_) {
      auto started = std::make_unique<plugin::LocalRenderer>("", 0, Tracing::Default, pictures_);
      change([&] { renderer_ = std::move(started); });
    }
    return *renderer_;
  }

  // Starting early and preparing only save time. A failure comes again with the next question.
  void get_ahead(const std::optional<scene::Scene>& scene) noexcept try {
    plugin::LocalRenderer& started = renderer();
    if (scene) started.prepare(*scene);
  } catch (const std::exception&) {
  }

  [[noreturn]] void run_jobs() {
    get_ahead(std::nullopt);
    while (true) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [&] { return !jobs_.empty() || to_prepare_; });
      if (jobs_.empty()) {
        const std::optional<scene::Scene> scene = std::exchange(to_prepare_, std::nullopt);
        lock.unlock();
        get_ahead(scene);
      } else {
        const std::function<void()> job = std::move(jobs_.front());
        jobs_.pop_front();
        lock.unlock();
        job();
      }
    }
  }

  // While a GPU samples, only its own progress counts, so that a stuck kernel is noticed.
  [[noreturn]] void show_life() {
    while (true) {
      std::this_thread::sleep_for(std::chrono::milliseconds(200));
      const std::lock_guard lock(mutex_);
      const bool waiting_for_gpu = renderer_ && renderer_->is_waiting_for_gpu();
      if (open_questions_ > 0 && !waiting_for_gpu) link_.send(Say::Alive);
    }
  }

  void on_picture(const plugin::Picture& picture) override {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return pictures_ahead_ < kMostPicturesAhead; });
    ++pictures_ahead_;
    link_.send(Say::Picture, picture);
  }
  // The engine repeats its progress while it waits for a GPU, which is no sign of life.
  void on_progress(const Progress& progress) override {
    const auto position = [](const Progress& p) {
      return std::tie(p.phase, p.activity, p.fraction, p.sample, p.tile, p.waves);
    };
    if (position(progress) == position(last_progress_)) return;
    last_progress_ = progress;
    link_.send(Say::Progress, progress);
  }
  void on_warning(const std::string& message) override { link_.send(Say::Warning, message); }

  SharedPool pictures_{take_passed_descriptor(plugin::kPassedPictures)};
  plugin::Link link_{take_passed_descriptor(plugin::kPassedPipe), pictures_,
                     take_passed_descriptor(plugin::kPassedScenes)};
  scene::Scene scene_;
  std::stop_source stop_;
  Progress last_progress_;  // The engine thread's.
  std::atomic<int> open_questions_ = 0;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> jobs_;
  std::optional<scene::Scene> to_prepare_;
  int pictures_ahead_ = 0;
  std::unique_ptr<plugin::LocalRenderer> renderer_;
};

}  // namespace

void add_worker_command(Command& kiln) {
  Command worker = kiln.subcommand("worker", "Render for the library that started this process");
  worker.hide();
  const auto library_version = std::make_shared<std::string>();
  worker.required("VERSION", *library_version, "The library's version");
  worker.on_run([library_version]() -> int {
    if (*library_version != version()) {
      throw Error(ErrorKind::Worker, "Kiln was updated while in use: restart the program");
    }
    Worker().serve();
  });
}

}  // namespace kiln::cli
