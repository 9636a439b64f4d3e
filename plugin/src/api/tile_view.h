#pragma once

#include "plugin/src/api/boundary.h"
#include "plugin/src/renderer.h"

namespace kiln::api {

// A picture as C sees it. The picture must outlive it.
class TileView {
 public:
  explicit TileView(const plugin::Picture& picture) : tile_(to_c<kiln_tile>(picture)) {
    for (const plugin::Pass& pass : picture.passes) {
      passes_.emplace_back(to_c<kiln_pass>(pass)).values = pass.values.data();
    }
    for (const kiln_pass& pass : passes_) pointers_.push_back(&pass);
    tile_.pass_count = pointers_.size();
    tile_.passes = pointers_.data();
  }
  TileView(const TileView&) = delete;
  TileView& operator=(const TileView&) = delete;

  const kiln_tile* get() const { return &tile_; }

 private:
  kiln_tile tile_;
  std::vector<kiln_pass> passes_;
  std::vector<const kiln_pass*> pointers_;
};

}  // namespace kiln::api
