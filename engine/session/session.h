#pragma once

#include <memory>
#include <stop_token>
#include <string>

#include "engine/device/device_list.h"
#include "engine/render/report.h"
#include "engine/scene/scene.h"

namespace kiln {

struct RenderOptions {
  // Keeps every object movable instead of merging static meshes, and shows a picture as soon as
  // there is one.
  bool interactive = false;
  // Renders one pixel for each `divider` by `divider` pixels of the frame.
  uint32_t divider = 1;
  uint32_t sample_limit = 0;  // Stops after this many of the scene's samples; 0 is no limit.
  // Seconds between unfinished pictures of a tile; negative delivers only finished tiles.
  double picture_interval = 1.0;
  bool denoising_guides = false;  // Also renders the albedo and normal passes.
  bool time_kernels = false;      // Fills RenderStatistics::kernels, at some cost in speed.
};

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
