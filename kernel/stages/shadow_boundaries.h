#pragma once

#include "kernel/stages/shadow_query.h"
#include "kernel/volume/volume_stack.h"

namespace kiln::kernel {

// The boundaries of volumes along a shadow ray, nearest first. One traversal finds several: while
// one lane looks for its next, the rest of its warp waits.
class ShadowBoundaries : public ShadowRay {
 public:
  struct Boundary {
    float distance;
    uint32_t volume;  // kNone at the ray's end.
    bool leaves;

    // Where one part of a volume touches another, the ray ends up inside.
    KERNEL_FN bool precedes(const Boundary& other) const {
      return distance < other.distance || (distance == other.distance && leaves);
    }
  };

  KERNEL_FN explicit ShadowBoundaries(const Launch& source) : ShadowRay{source} {}

  KERNEL_FN void open(uint32_t arrival) {
    item = arrival & kArrivalPlace;
    from_ = ShadowRay::start();
    const uint32_t boundaries = arrival & kManyBoundaries;
    most_ = boundaries == kManyBoundaries ? kMaxCrossings : boundaries / kOneBoundary;
    found_ = taken_ = 0;
  }

  KERNEL_FN Boundary next() {
    if (taken_ == found_ && most_ > 0) find_more();
    return taken_ < found_ ? nearest_[taken_++] : Boundary{end().t_max, kNone, false};
  }

  // For the tracer.
  KERNEL_FN RayStart start() const { return from_; }
  KERNEL_FN bool meet(const Intersection& found, float& t_max) {
    const uint32_t volume =
        volume_of(launch.scene, found.instance, material_of(launch.scene, found));
    if (volume == kNone || ignores(found.instance)) return false;
    const float3 outward =
        outward_normal(launch.scene, found.hit.primitive, found.instance, time());
    const Boundary met = {found.hit.t, volume, dot(outward, end().direction) > 0};
    uint32_t place = min(found_, kBatch - 1);
    KERNEL_NO_UNROLL
    for (; place > 0 && met.precedes(nearest_[place - 1]); --place)
      nearest_[place] = nearest_[place - 1];
    nearest_[place] = met;
    found_ = min(found_ + 1, kBatch);
    if (found_ == kBatch) t_max = nearest_[kBatch - 1].distance;
    return false;
  }

 private:
  static constexpr uint32_t kBatch = 6;

  KERNEL_FN void find_more() {
    taken_ = found_ = 0;
    trace_ray<Shapes::MovingTriangles>(launch.scene, *this, launch.queues.counters);
    if (found_ < kBatch || most_ <= kBatch) {
      most_ = 0;
      return;
    }
    // One that touches the farthest may not have fitted, so the next traversal finds both.
    const float farthest = nearest_[kBatch - 1].distance;
    while (nearest_[0].distance < farthest && nearest_[found_ - 1].distance == farthest) --found_;
    most_ -= found_;
    from_.t_min = as_float(as_uint(max(nearest_[found_ - 1].distance, 1e-30f)) + 1);
  }

  RayStart from_ = {};
  uint32_t most_ = 0;
  uint32_t found_ = 0, taken_ = 0;
  Boundary nearest_[kBatch];
};

}  // namespace kiln::kernel
