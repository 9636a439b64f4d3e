#include "engine/image/module.h"

#include <filesystem>
#include <random>

#include "engine/base/error.h"
#include "engine/base/install.h"
#include "engine/base/shared_library.h"
#include "engine/image/module_access.h"

namespace kiln::image {
namespace {

struct Loaded {
  const KilnImageModule* functions = nullptr;
  std::string why_not;
};

Loaded load() {
  const std::filesystem::path path = support_folder() / "libkiln_image.so";
  if (std::error_code ignored; !std::filesystem::exists(path, ignored)) {
    return {nullptr, "Kiln was built without OpenImageIO and OpenColorIO"};
  }
  const SharedLibrary library(path);
  if (!library) return {nullptr, "Kiln's image module cannot be loaded: " + library.why_not()};
  const auto entry = library.find<const KilnImageModule*()>("kiln_image_module_2");
  if (entry == nullptr) return {nullptr, path.string() + " belongs to another version of Kiln"};
  return {entry(), ""};
}

const Loaded& loaded() {
  static const Loaded& once = *new Loaded(load());  // Render threads may outlive static objects.
  return once;
}

}  // namespace

std::string why_no_image_module() { return loaded().why_not; }

const KilnImageModule& image_module() {
  if (loaded().functions == nullptr) throw Error(ErrorKind::File, loaded().why_not);
  return *loaded().functions;
}

void write_image(const std::string& path, uint32_t width, uint32_t height, uint32_t channels,
                 std::span<const float> pixels) {
  const std::string failed = "Cannot write " + path + ": ";
  if ((channels != 1 && channels != 3 && channels != 4) || pixels.empty() ||
      pixels.size() != size_t{width} * height * channels) {
    throw Error(ErrorKind::InvalidArgument, failed + "the pixels do not match the size");
  }
  if (loaded().functions == nullptr) throw Error(ErrorKind::File, failed + loaded().why_not);

  const std::string draft = path + "." + std::to_string(std::random_device()()) + ".part";
  KilnImageMessage message{};
  std::error_code error;
  if (image_module().write_image(path.c_str(), draft.c_str(), width, height, channels,
                                 pixels.data(), &message)) {
    std::filesystem::rename(draft, path, error);
    if (!error) return;
  }
  const std::string cause = error ? error.message() : message.text;
  std::filesystem::remove(draft, error);
  throw Error(ErrorKind::File, failed + cause);
}

}  // namespace kiln::image
