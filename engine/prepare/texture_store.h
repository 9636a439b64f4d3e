#pragma once

#include <future>
#include <set>

#include "engine/prepare/product.h"
#include "engine/texture_cache/texture_cache.h"

namespace kiln {

// All that decides what becomes of an image, beside the image.
struct TextureSettings {
  std::string color_config;
  BlenderVersion version = 0;
  uint32_t limit = 0;
  float scale = 1;

  static TextureSettings of(const scene::Settings& settings) {
    return {.color_config = settings.color_config,
            .version = settings.blender_version,
            .limit = settings.texture_limit,
            .scale = settings.texture_scale};
  }
  float mip_bias() const;
  bool operator==(const TextureSettings&) const = default;
};

// An image with a .tx file has no texels of its own, until a program needs it whole.
struct DecodedImage {
  image::Texture texture;
  CachedFile cached;
};

struct ImageDecoder {
  struct Inputs {
    Shared<scene::Image> image;
    TextureSettings settings;
    bool operator==(const Inputs&) const = default;
  };

  static DecodedImage make(const Inputs& in, const std::stop_token& stop);
  static image::Texture whole(const Inputs& in);
};

kernel::Image kernel_image(const image::Texture& texture, const void* texels);

// Decodes images in the background, which needs no device yet.
class TextureDecoder {
 public:
  using Pending = std::shared_future<std::shared_ptr<DecodedImage>>;

  // Starts on those that they have not seen with these settings. Each device has a decoder; an
  // image is decoded once for all, and its texels are shared.
  static void start(const std::vector<TextureDecoder*>& decoders, const scene::Scene& scene);
  // For one of the last scene's images.
  const Pending& pending(const Shared<scene::Image>& image) const {
    return jobs_.at(image).pending;
  }

 private:
  struct Job {
    ImageDecoder::Inputs inputs;
    Pending pending;
  };

  std::map<Shared<scene::Image>, Job> jobs_;
  std::vector<std::future<void>> batches_;
};

struct Textures {
  const kernel::Image* device_records = nullptr;
  kernel::TextureCacheView cache = {};
  std::map<scene::Id, uint32_t> widths;  // 0 for one that is missing.
  std::vector<std::string> warnings;
};

// The textures on the device. Each is uploaded once, and its texels then leave the host.
class TextureStore {
 public:
  static constexpr const char* kActivity = "Loading textures";
  struct Inputs {
    std::vector<scene::Id> used;
    std::set<scene::Id> only_cached;  // No program reads these whole.
    scene::Items<scene::Image> images;
    TextureSettings settings;  // Those that the decoder was started with.
    bool operator==(const Inputs&) const = default;
  };

  TextureStore(Device& device, const TextureDecoder& decoder, TextureCache& cache)
      : device_(device), decoder_(decoder), cache_(cache), records_(device, "textures") {}

  Textures make(const Inputs& in, const std::stop_token& stop);

 private:
  Device& device_;
  const TextureDecoder& decoder_;
  TextureCache& cache_;
  std::map<std::shared_ptr<DecodedImage>, Buffer> texels_;
  Buffer records_;
};

}  // namespace kiln
