#pragma once

#include <sys/types.h>

#include "engine/base/process.h"

namespace kiln {

// The system calls behind Process. The child is killed when the calling *thread* ends. `output`
// takes its standard output and error, unless it is -1.
pid_t spawn(const ProcessOptions& options, int output);

}  // namespace kiln
