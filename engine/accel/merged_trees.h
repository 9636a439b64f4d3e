#pragma once

// Divides the merged instances among trees, so that a frame of an animation builds little.

#include "engine/accel/leaves.h"

namespace kiln::accel {

// `last` is the first tree that this returned for the frame before, if any. Where about `paths`
// paths would not pay for building all anew, the parts that it holds already are the first of two
// trees. Otherwise there is one.
std::vector<TreeContents> divide_merged(TreeContents merged, const TreeContents* last,
                                        double paths);

}  // namespace kiln::accel
