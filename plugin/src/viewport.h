#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "engine/base/error.h"
#include "plugin/src/divider.h"
#include "plugin/src/renderer.h"

namespace kiln::plugin {

struct ViewportOptions {
  double frame_seconds = 0.008;
  uint32_t pixel_size = 1;
  Denoising denoising;
};

// See kiln_viewport_state.
struct ViewportState {
  uint64_t serial = 0;
  std::optional<Error> error;
  bool finished = false;
  std::optional<DeviceReport> device;
  Progress progress;
  std::vector<std::string> warnings;
  std::optional<Picture> picture;
  uint64_t picture_serial = 0;
  uint64_t picture_restart = 0;
  uint32_t picture_divider = 1;
};

// See kiln_viewport.
class Viewport : Listener {
 public:
  explicit Viewport(std::unique_ptr<Renderer> renderer);
  ~Viewport() override;

  void restart(scene::Scene scene, const ViewportOptions& options);
  void pause(bool paused);
  // Waits up to `seconds` for a state that is newer than `serial`.
  ViewportState state(uint64_t serial, double seconds);
  int64_t worker_id() const { return renderer_->worker_id(); }

 private:
  struct Job {
    scene::Scene scene;
    ViewportOptions options;
    uint64_t restart = 0;
  };

  void run(const std::stop_token& closing);
  std::optional<Job> next_job(const std::stop_token& closing);
  void find_device();
  void render_first_picture(const Job& job, const std::stop_token& closing);
  bool refine(const Job& job, const std::stop_token& closing);
  RenderStatistics render(const Job& job, const RenderOptions& options,
                          const std::stop_token& stop);
  void add_to_sequence(Job& job);
  void finish(const Job& job, const std::optional<Error>& error);
  void change_state(const auto& how);
  void wait_while_paused();

  void on_picture(const Picture& picture) override;
  void on_progress(const Progress& progress) override;
  void on_warning(const std::string& message) override;

  std::unique_ptr<Renderer> renderer_;

  // The render thread's own.
  Divider divider_;
  std::optional<scene::Scene> last_scene_;  // While temporal denoising is on.
  uint64_t current_restart_ = 0;
  uint32_t current_divider_ = 1;
  std::stop_token current_stop_;
  std::vector<std::string> current_warnings_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  ViewportState state_;
  std::optional<Job> waiting_;
  uint64_t restarts_ = 0;
  bool paused_ = false;
  std::stop_source refining_;

  std::jthread thread_;
};

}  // namespace kiln::plugin
