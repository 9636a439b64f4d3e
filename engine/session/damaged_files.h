#pragma once

#include "engine/image/tiled_file.h"
#include "engine/scene/scene.h"

namespace kiln {

// The images whose .tx file failed in the middle of a render. They are loaded whole from then on.
class DamagedFiles {
 public:
  // Returns false if no image can do without that file.
  bool add(const scene::Scene& scene, const image::DamagedTiles& damage) {
    const size_t before = stand_ins_.size();
    for (const auto& [id, image] : scene.images) {
      if (image->mipmap_path != damage.path || stand_ins_.contains(image)) continue;
      scene::Image whole = *image;
      whole.mipmap_path.clear();
      stand_ins_[image] = {share(std::move(whole)),
                           "Image \"" + image->name + "\" is loaded whole, since " + damage.what()};
    }
    return stand_ins_.size() > before;
  }

  bool empty() const { return stand_ins_.empty(); }
  void clear() { stand_ins_.clear(); }

  // Returns the warnings.
  std::vector<std::string> replace_in(scene::Scene& scene) const {
    std::vector<std::string> warnings;
    for (auto& [id, image] : scene.images) {
      const auto found = stand_ins_.find(image);
      if (found == stand_ins_.end()) continue;
      image = found->second.image;
      warnings.push_back(found->second.warning);
    }
    return warnings;
  }

 private:
  struct StandIn {
    Shared<scene::Image> image;
    std::string warning;
  };

  std::map<Shared<scene::Image>, StandIn> stand_ins_;
};

}  // namespace kiln
