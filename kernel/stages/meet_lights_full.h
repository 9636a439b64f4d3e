#pragma once

#include "kernel/stages/meet_lights.h"

namespace kiln::kernel::stages {

// Takes meet_lights' place beside shade_surface_full.
using meet_lights_full = LightMeeting<true>;

}  // namespace kiln::kernel::stages
