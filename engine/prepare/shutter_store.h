#pragma once

#include "engine/device/device.h"
#include "engine/scene/scene.h"

namespace kiln {

// The camera's motion, and when its shutter is open.
class ShutterStore {
 public:
  explicit ShutterStore(Device& device) : times_(device, "the shutter"), poses_(device, "motion") {}

  // Takes `view` with its camera in place. It is too quick to be worth a Product.
  void update(const scene::Scene& scene, bool timed_rays, kernel::SceneView& view);

 private:
  Buffer times_, poses_;
};

bool camera_blurs(const scene::Scene& scene);

// The times that divide the area under a shutter curve into kShutterTableSize equal parts.
std::vector<float> shutter_times(std::span<const float> curve);

}  // namespace kiln
