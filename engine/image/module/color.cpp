// OpenColorIO is reached through OpenImageIO, whose own builds hold it and do not export it.

#include <OpenImageIO/color.h>

#include <filesystem>
#include <map>
#include <mutex>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>

#include "engine/image/module/functions.h"

struct KilnColorTransform {
  OIIO::ColorProcessorHandle processor;
};

namespace kiln::image_module {
namespace {

// A configuration is slow to load, so each is kept until its file changes.
template <typename Create>
KilnColorTransform* make_transform(const std::string& config_path, const Create& create) {
  using Version = std::pair<std::string, std::filesystem::file_time_type>;
  static std::mutex mutex;
  static auto& configs = *new std::map<Version, OIIO::ColorConfig>;
  std::error_code ignored;
  const Version version(config_path, std::filesystem::last_write_time(config_path, ignored));

  const std::lock_guard lock(mutex);
  OIIO::ColorConfig& config = configs.try_emplace(version, config_path).first->second;
  std::string error = config.geterror();
  OIIO::ColorProcessorHandle processor = create(config);
  error += config.geterror();
  if (processor) return new KilnColorTransform{std::move(processor)};
  configs.erase(version);  // It gives its reason only once.
  throw std::runtime_error(error.empty() ? "OpenColorIO has no such transform" : error);
}

}  // namespace

KilnColorTransform* find_transform(const char* config_path, const char* color_space) {
  return make_transform(config_path, [&](const OIIO::ColorConfig& config) {
    return config.createColorProcessor(color_space, "scene_linear");
  });
}

KilnColorTransform* read_transform(const char* config_path, const char* ctf_path) {
  return make_transform(config_path, [&](const OIIO::ColorConfig& config) {
    return config.createFileTransform(ctf_path);
  });
}

void apply_transform(const KilnColorTransform* transform, float* rgba, size_t count) {
  constexpr OIIO::stride_t kPixel = 4 * sizeof(float);
  const auto width = static_cast<int>(count);
  transform->processor->apply(rgba, width, 1, 4, sizeof(float), kPixel, kPixel * width);
}

void free_transform(KilnColorTransform* transform) { delete transform; }

}  // namespace kiln::image_module
