#pragma once

#include <set>
#include <stop_token>

#include "engine/render/item_cache.h"
#include "engine/render/material_store.h"

namespace kiln {

// Reads the scene's volume objects, each once, with the grids that some material names.
class VoxelStore {
 public:
  // Puts each volume's hull in its place. One that cannot be read is empty, with a warning.
  void fill(scene::Items<scene::Mesh>& meshes, const MaterialStore& materials,
            uint32_t blender_version, const std::stop_token& stop);
  bool any() const { return !hulls_.empty(); }
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  struct Hull {
    std::set<std::string> names;
    uint32_t blender_version = 0;
    std::shared_ptr<const scene::Mesh> mesh;
    std::string failure;
  };

  ItemCache<scene::Mesh, Hull> hulls_;
  std::vector<std::string> warnings_;
};

}  // namespace kiln
