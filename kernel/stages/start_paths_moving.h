#pragma once

#include "kernel/stages/start_paths.h"

namespace kiln::kernel::stages {

// Takes start_paths' place in scenes with motion blur.
using start_paths_moving = PathStarting<true>;

}  // namespace kiln::kernel::stages
