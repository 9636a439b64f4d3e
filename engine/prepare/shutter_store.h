#pragma once

#include <optional>

#include "engine/device/device.h"
#include "engine/scene/scene.h"
#include "engine/schedule/options.h"

namespace kiln {

// The camera's motion, and when its shutter is open.
class ShutterStore {
 public:
  explicit ShutterStore(Device& device) : times_(device, "the shutter"), poses_(device, "motion") {}

  // Takes `view` with its camera in place. It is too quick to be worth a Product.
  void update(const scene::Scene& scene, const RenderOptions& options, bool timed_rays,
              kernel::SceneView& view);

 private:
  void look_back(const scene::Scene& scene, const RenderOptions& options, kernel::SceneView& view);

  std::optional<scene::Camera> last_camera_;
  Buffer times_, poses_;
};

bool camera_blurs(const scene::Scene& scene);

// The times that divide the area under a shutter curve into kShutterTableSize equal parts.
std::vector<float> shutter_times(std::span<const float> curve);

}  // namespace kiln
