#include "engine/accel/merged_trees.h"

#include <algorithm>

#include "engine/geometry/instances.h"

namespace kiln::accel {

std::vector<TreeContents> divide_merged(TreeContents merged, const TreeContents* last,
                                        double paths) {
  TreeContents still, changed;
  if (last != nullptr) {
    for (const TreeContents::Part& part : merged.parts) {
      const auto before =
          std::ranges::lower_bound(last->parts, part.instance, {}, &TreeContents::Part::instance);
      (before != last->parts.end() && *before == part ? still : changed).parts.push_back(part);
    }
  }
  const size_t kept = leaf_count(still);
  std::vector<TreeContents> trees;
  if (changed.parts.empty() || kept <= leaf_count(changed) ||
      paths > geometry::kPathsWorthATriangle * double(kept)) {
    trees.push_back(std::move(merged));
  } else {
    trees.push_back(std::move(still));
    trees.push_back(std::move(changed));
  }
  return trees;
}

}  // namespace kiln::accel
