#pragma once

#include <memory>
#include <stop_token>
#include <string>

#include "engine/device/device_list.h"
#include "engine/render/options.h"
#include "engine/render/report.h"
#include "engine/scene/scene.h"

namespace kiln {

// One device, and what was last uploaded to it. Calls must not overlap.
class Session {
 public:
  // See choose_device() for `device`. The device goes on starting in the background.
  explicit Session(const std::string& device);
  ~Session();

  const DeviceChoice& device() const;

  // Optional: starts, in the background, the work that an unfinished scene already allows.
  void prepare(const scene::Scene& scene);

  // Uploads what differs from the last render's scene, then renders. The listener is called on
  // this thread, and may block to pause. Throws Error, of kind Cancelled once `stop` is requested.
  RenderStatistics render(const scene::Scene& scene, const RenderOptions& options,
                          RenderListener& listener, const std::stop_token& stop);

  // Frees the scene and the film, and keeps the device and its kernels.
  void release();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace kiln
