#pragma once

#include <future>
#include <stop_token>

#include "engine/scene/scene.h"

namespace kiln {

// Gives smooth meshes the normals that their host left out. A mesh is completed once, so the
// result keeps its pointer for as long as the mesh does.
class MeshCompleter {
 public:
  // Works on new meshes in the background, unless it is still busy with the last ones.
  void start(const scene::Items<scene::Mesh>& meshes);
  // Returns whether any of the meshes has a result.
  bool finish(const scene::Items<scene::Mesh>& meshes, const std::stop_token& stop);
  void put_results_in(scene::Items<scene::Mesh>& meshes) const;
  void clear();

 private:
  struct Entry {
    std::shared_ptr<const scene::Mesh> given, completed;
  };

  void update(const scene::Items<scene::Mesh>& meshes, const std::stop_token& stop);

  std::map<scene::Id, Entry> entries_;
  // Dropping it waits for it. What it fails to do, `finish` tries again.
  std::future<void> ahead_;
};

}  // namespace kiln
