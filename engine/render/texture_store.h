#pragma once

#include <future>
#include <string>
#include <vector>

#include "engine/device/device.h"
#include "engine/image/texture.h"
#include "engine/render/item_cache.h"

namespace kiln {

// All of a scene's settings that decide what becomes of an image.
struct TextureSettings {
  std::string color_config;
  uint32_t blender_version = 0;
  uint32_t limit = 0;
  float scale = 1;

  static TextureSettings of(const scene::Settings& settings) {
    return {settings.color_config, settings.blender_version, settings.texture_limit,
            settings.texture_scale};
  }
  bool operator==(const TextureSettings&) const = default;
};

// Decodes images in the background, which needs no device yet.
class TextureDecoder {
 public:
  using Pending = std::shared_future<std::shared_ptr<image::Texture>>;

  // Starts on those that they have not seen with these settings. Each device has a decoder; an
  // image is decoded once for all, and its texels are shared.
  static void start(const std::vector<TextureDecoder*>& decoders, const scene::Scene& scene);
  const Pending& pending(const std::shared_ptr<const scene::Image>& image) const {
    return cache_.at(image);
  }

 private:
  void forget_outdated(const scene::Scene& scene, const TextureSettings& settings);

  TextureSettings settings_;
  ItemCache<scene::Image, Pending> cache_;
  std::vector<std::future<void>> batches_;
};

// The textures on the device. Each is uploaded once, and its texels then leave the host.
class TextureStore {
 public:
  explicit TextureStore(Device& device) : device_(device), records_(device, "textures") {}

  void update(const scene::Scene& scene, std::span<const scene::Id> ids,
              const TextureDecoder& decoder, kernel::SceneView& view, const std::stop_token& stop);

  const std::vector<std::string>& warnings() const { return warnings_; }
  uint32_t width_of(scene::Id id) const { return widths_.contains(id) ? widths_.at(id) : 0; }

 private:
  Device& device_;
  std::map<std::shared_ptr<image::Texture>, Buffer> texels_;
  std::map<scene::Id, uint32_t> widths_;
  std::vector<std::string> warnings_;
  Buffer records_;
};

}  // namespace kiln
