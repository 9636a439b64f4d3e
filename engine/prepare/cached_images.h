#pragma once

#include <set>

#include "engine/base/tasks.h"
#include "engine/image/tiled_file.h"
#include "engine/prepare/product.h"

namespace kiln {

// Finds the images that come through the texture cache, since only their look-ups need derivatives.
class CachedImageFinder {
 public:
  static constexpr bool kComparesResults = true;
  using Inputs = scene::Items<scene::Image>;

  std::set<scene::Id> make(const Inputs& images, const std::stop_token& /*stop*/) {
    keep_only(is_tiled_, images | std::views::values);
    std::vector<decltype(is_tiled_)::value_type*> unknown;
    for (const auto& [id, image] : images) {
      if (image->mipmap_path.empty()) continue;
      if (const auto [entry, is_new] = is_tiled_.try_emplace(image); is_new)
        unknown.push_back(&*entry);
    }
    parallel_for_each(unknown.size(), 1, [&](size_t i) {
      unknown[i]->second = image::has_tiled_file(*unknown[i]->first);
    });
    std::set<scene::Id> found;
    for (const auto& [id, image] : images) {
      if (!image->mipmap_path.empty() && is_tiled_.at(image)) found.insert(id);
    }
    return found;
  }

 private:
  std::map<Shared<scene::Image>, bool> is_tiled_;
};

}  // namespace kiln
