#pragma once

#include "tests/unit/base/scratch_folder.h"
#include "tests/unit/session/scenes.h"

namespace kiln {

class Checkpoints : public OnDevice {
 protected:
  Checkpoints() { scene.settings.tile_size = 24; }

  Result resume() { return result_of(*session, scene, options); }
  Result plain() { return result_of(*session, scene, {.denoising_guides = true}); }
  uint64_t all_paths() const {
    return uint64_t{scene.settings.width} * scene.settings.height * scene.settings.samples;
  }

  ScratchFolder folder;
  std::string path = folder / "shot.checkpoint";
  TestScene scene = poster_scene(16);
  RenderOptions options = {
      .denoising_guides = true, .checkpoint_path = path, .checkpoint_seconds = 0};
};

}  // namespace kiln
