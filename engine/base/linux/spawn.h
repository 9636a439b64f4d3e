#pragma once

#include <sys/types.h>

#include "engine/base/process.h"

namespace kiln {

// The child finds what it was passed from this number on.
constexpr int kFirstPassed = 3;

// As Child's constructor.
pid_t spawn(const ProcessOptions& options, int output);

}  // namespace kiln
