#include "engine/image/module.h"

#include <array>
#include <filesystem>

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/install.h"
#include "engine/base/paths.h"
#include "engine/base/scratch_file.h"
#include "engine/base/shared_library.h"
#include "engine/image/module_access.h"

namespace kiln::image {
namespace {

struct Loaded {
  const KilnImageModule* functions = nullptr;
  std::string why_not;
};

Loaded load() {
  const std::filesystem::path path = module_file("kiln_image");
  if (!is_file(path)) return {nullptr, "Kiln was built without OpenImageIO"};
  const SharedLibrary library(path);
  if (!library) return {nullptr, "Kiln's image module cannot be loaded: " + library.why_not()};
  const auto entry = library.find<const KilnImageModule*()>("kiln_image_module_5");
  if (entry == nullptr) return {nullptr, path.string() + " belongs to another version of Kiln"};
  return {entry(), ""};
}

const Loaded& loaded() {
  static const Loaded& once = *new Loaded(load());  // Render threads may outlive static objects.
  return once;
}

// Not in its place, because OpenImageIO's writers do not notice a full disk.
std::string encoded(const std::string& path, uint32_t width, uint32_t height, uint32_t channels,
                    std::span<const float> pixels) {
  const std::string failed = "Cannot write " + path;
  if ((channels != 1 && channels != 3 && channels != 4) || pixels.empty() ||
      pixels.size() != size_t{width} * height * channels) {
    throw Error(ErrorKind::InvalidArgument, failed + ": the pixels do not match the size");
  }
  if (loaded().functions == nullptr) throw Error(ErrorKind::File, failed + ": " + loaded().why_not);

  const ScratchFile scratch;
  if (KilnImageMessage message{}; !image_module().write_image(
          path.c_str(), scratch.path().c_str(), width, height, channels, pixels.data(), &message))
    throw Error(ErrorKind::File, failed + ": " + message.text);
  std::string bytes = read_file(scratch.path());
  check_room(scratch.path(), failed);  // A limit on the size of files holds for this one too.
  return bytes;
}

}  // namespace

std::string why_no_image_module() { return loaded().why_not; }

const KilnImageModule& image_module() {
  if (loaded().functions == nullptr) throw Error(ErrorKind::File, loaded().why_not);
  return *loaded().functions;
}

std::string why_unreadable(const ImageSource& image) {
  if (loaded().functions == nullptr) return loaded().why_not;
  KilnImageInfo info{};
  KilnImageMessage message{};
  const std::string path = path_for_library(image.path);
  const KilnImageFile file = {.path = path.c_str(),
                              .contents = image.file.empty() ? nullptr : image.file.data(),
                              .size = image.file.size(),
                              .frame = 0,
                              .premultiply_webp = false};
  KilnImageReader* reader = image_module().open_image(&file, &info, &message);
  if (reader == nullptr) return std::string("It cannot be read: ") + message.text;
  image_module().close_image(reader);
  return "";
}

void check_format(const std::string& path) { encoded(path, 1, 1, 4, std::array<float, 4>{}); }

void write_image(const std::string& path, uint32_t width, uint32_t height, uint32_t channels,
                 std::span<const float> pixels) {
  write_file(path, encoded(path, width, height, channels, pixels));
}

}  // namespace kiln::image
