// OpenColorIO is reached through OpenImageIO, whose own builds hold it and do not export it.

#include <OpenImageIO/color.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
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

// A transform needs no colour space, but OpenImageIO would load whatever $OCIO names. It drops a
// configuration whose only space is called Raw.
constexpr const char* kEmptyConfig = R"(ocio_profile_version: 2
roles: {default: Linear}
displays: {None: [!<View> {name: Raw, colorspace: Linear}]}
colorspaces: [!<ColorSpace> {name: Linear}]
)";

// OpenColorIO reads only from a path, and remembers files by it. So each text has one path, in
// memory, for as long as the process lasts.
std::string path_of(const std::string& text) {
  static std::mutex mutex;
  static auto& paths = *new std::map<std::string, std::string>;  // Threads may outlive statics.
  const std::lock_guard lock(mutex);
  std::string& path = paths[text];
  if (path.empty()) {
    const int descriptor = memfd_create("transform", MFD_CLOEXEC);
    if (descriptor < 0) throw std::system_error(errno, std::generic_category());
    path = "/proc/self/fd/" + std::to_string(descriptor);
    std::ofstream(path) << text;
  }
  return path;
}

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

KilnColorTransform* parse_transform(const char* ctf) {
  return make_transform(path_of(kEmptyConfig), [&](const OIIO::ColorConfig& config) {
    return config.createFileTransform(path_of(ctf));
  });
}

void apply_transform(const KilnColorTransform* transform, float* rgba, size_t count) {
  constexpr OIIO::stride_t kPixel = 4 * sizeof(float);
  const auto width = static_cast<int>(count);
  transform->processor->apply(rgba, width, 1, 4, sizeof(float), kPixel, kPixel * width);
}

void free_transform(KilnColorTransform* transform) { delete transform; }

}  // namespace kiln::image_module
