#pragma once

#include "engine/device/device.h"

namespace kiln {
namespace geometry {
struct InstanceTable;
}

// One of the wavefront's queues of rays, and what its rays may meet.
struct Rays {
  enum class Queue { Paths, SubsurfaceWalks, Shadows };

  Queue queue;
  kernel::Shapes shapes;
  bool cutouts;
};

// What a tracer weighs the speed of its builds against.
struct TracerUse {
  bool is_editable;  // It gets room to grow, and trades speed of tracing for that of building.
  double paths;      // About how many will be traced before the next build.
};

// Builds and traces a device's acceleration structures. It alone knows what they are.
class Tracer {
 public:
  virtual ~Tracer() = default;

  // Replaces the last scene, and keeps what the two share. `geometry` is the scene's on the device.
  // The result serves kernel/trace/queries.h.
  virtual kernel::TracerView build(const geometry::InstanceTable& scene,
                                   const kernel::GeometryView& geometry, const TracerUse& use,
                                   const std::stop_token& stop) = 0;

  // The kernels that the device must have loaded before trace().
  virtual std::vector<kernel::Stage> stages_for(const Rays& rays) const = 0;
  // `items` is at least as many as the queue holds.
  virtual void trace(Stream& stream, const Rays& rays, const kernel::Launch& launch,
                     uint32_t items) const = 0;
};

}  // namespace kiln
