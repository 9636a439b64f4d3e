#pragma once

#include "engine/device/device.h"
#include "engine/scene/scene.h"

namespace kiln {

// The camera's motion, and when its shutter is open.
class ShutterStore {
 public:
  explicit ShutterStore(Device& device) : times_(device, "the shutter"), poses_(device, "motion") {}

  // Takes `view` with its BVH and its camera in place.
  void update(const scene::Scene& scene, kernel::SceneView& view);

 private:
  Buffer times_, poses_;
};

bool rays_need_time(const scene::Scene& scene, const kernel::BvhView& bvh);

// The times that divide the area under a shutter curve into kShutterTableSize equal parts.
std::vector<float> shutter_times(std::span<const float> curve);

}  // namespace kiln
