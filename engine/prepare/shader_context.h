#pragma once

#include "engine/prepare/texture_store.h"

namespace kiln {

// What programs read beside their own code and the object that they run on.
struct ShaderContext {
  BlenderVersion version;
  scene::Items<scene::Image> images;
  TextureSettings texture_settings;
  std::vector<scene::Attribute> world_attributes;
  Unwatched<kernel::Camera> camera;  // As in Cycles, what was prepared outlasts its moves.

  bool operator==(const ShaderContext&) const = default;

  // For programs that read only these images.
  ShaderContext narrowed_to(std::span<const scene::Id> used) const {
    ShaderContext narrow = {.version = version,
                            .images = {},
                            .texture_settings = used.empty() ? TextureSettings{} : texture_settings,
                            .world_attributes = world_attributes,
                            .camera = camera};
    for (const scene::Id id : used) {
      if (const auto image = images.find(id); image != images.end()) narrow.images.insert(*image);
    }
    return narrow;
  }
};

}  // namespace kiln
