#pragma once

#include "engine/accel/box.h"
#include "kernel/trace/bvh.h"

namespace kiln::accel {

// The box that holds one primitive in all its states.
class PrimitiveBounds {
 public:
  void add_state(const kernel::LeafTriangle& primitive);
  // One without area, or too far away to be traced, gets the item kNone.
  Reference reference(uint32_t item) const {
    return Reference::to(shows_ && is_usable(box_) ? item : kernel::kNone, box_);
  }

 private:
  Box box_ = Box::empty();
  bool shows_ = false;
};

}  // namespace kiln::accel
