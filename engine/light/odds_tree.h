#pragma once

#include <vector>

#include "engine/light/emitters.h"

namespace kiln::light {

// Without its Light Tree, Cycles takes each lamp equally often and triangles by their area, and
// gives each of the two groups half. Sets the emitters' odds so.
void set_flat_odds(Lights& lights);

// With it, Cycles' odds depend on how its emitters are grouped. Groups them alike, and sets their
// nodes and shares.
std::vector<kernel::OddsNode> build_odds_tree(Lights& lights);

}  // namespace kiln::light
