#pragma once

#include <map>
#include <memory>
#include <utility>

#include "engine/scene/scene.h"

namespace kiln {

// What was made from scene items. It holds on to each item, so that its address stays its own.
template <typename Item, typename Made>
using ItemCache = std::map<std::shared_ptr<const Item>, Made>;

// Returns what it drops.
template <typename Item, typename Made>
ItemCache<Item, Made> drop_stale(ItemCache<Item, Made>& cache, const scene::Items<Item>& items) {
  ItemCache<Item, Made> kept;
  for (const auto& [id, item] : items) kept.insert(cache.extract(item));
  return std::exchange(cache, std::move(kept));
}

}  // namespace kiln
