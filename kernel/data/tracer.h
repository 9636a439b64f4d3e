#pragma once

#include "kernel/base/platform.h"

namespace kiln::kernel {

struct BvhNode;
struct LeafTriangle;

// What the device's tracer has built. Only kernel/trace can look inside.
struct TracerView {
  const BvhNode* nodes;
  const LeafTriangle* leaves;
  uint32_t root;
};

}  // namespace kiln::kernel
