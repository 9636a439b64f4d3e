#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/base/open_file.h"
#include "engine/schedule/report.h"

namespace kiln::plugin {

// The passes of a whole frame, gathered from its tiles. A large frame is kept on the disk.
class FrameStore {
 public:
  struct Pass {
    std::string name;
    uint32_t channels;
    bool requested;
    uint64_t offset;
  };

  explicit FrameStore(const scene::Rect& frame) : frame_(frame) {}

  const scene::Rect& frame() const { return frame_; }
  const std::vector<Pass>& passes() const { return passes_; }  // Those of the first tile.
  uint32_t samples() const { return samples_; }                // Of the tile that had the most.

  void add(const Tile& tile);
  // Interleaved, bottom row first.
  std::vector<float> read(const Pass& pass, const scene::Rect& rect) const;

 private:
  void lay_out(const Tile& first);
  uint64_t offset_of(const Pass& pass, uint32_t x, uint32_t y) const;

  scene::Rect frame_;
  std::vector<Pass> passes_;
  uint32_t samples_ = 0;
  std::optional<OpenFile> file_;
};

}  // namespace kiln::plugin
