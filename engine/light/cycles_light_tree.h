#pragma once

#include <vector>

#include "engine/light/emitters.h"

namespace kiln::light {

// Without its Light Tree, Cycles takes each lamp equally often and triangles by their area, and
// gives each of the two groups half. Sets the emitters' probabilities so.
void set_flat_probabilities(Lights& lights);

// With it, Cycles' probabilities depend on how its emitters are grouped. Groups them alike, and
// sets their nodes and shares.
std::vector<kernel::CyclesLightNode> build_cycles_tree(Lights& lights, size_t triangles_in_all);

}  // namespace kiln::light
