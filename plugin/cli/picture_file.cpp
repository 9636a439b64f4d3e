#include "plugin/cli/picture_file.h"

#include <strings.h>
#include <unistd.h>

#include <array>
#include <vector>

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/image/module.h"

namespace kiln::cli {
namespace {

bool is_pfm(const std::filesystem::path& path) {
  return strcasecmp(path.extension().c_str(), ".pfm") == 0;
}

void write_pfm(const std::filesystem::path& path, uint32_t width, uint32_t height,
               std::span<const float> rgba) {
  // The negative scale means little-endian.
  const std::string header =
      "PF\n" + std::to_string(width) + " " + std::to_string(height) + "\n-1.0\n";
  std::vector<float> rgb(rgba.size() / 4 * 3);
  for (size_t i = 0; i < rgb.size(); ++i) rgb[i] = rgba[i / 3 * 4 + i % 3];
  AtomicFile file(path);
  file.write(std::as_bytes(std::span(header)));
  file.write(std::as_bytes(std::span(rgb)));
  file.commit();
}

}  // namespace

void check_can_write_picture(const std::filesystem::path& path) {
  const auto refusal = [&](const std::string& why) {
    return Error(ErrorKind::File, "Cannot write " + path.string() + ": " + why);
  };
  if (std::filesystem::is_directory(path)) throw refusal("it is a folder");
  if (!path.has_extension()) throw refusal("it needs an extension, such as .exr");
  const AtomicFile never_committed(path);
  if (is_pfm(path)) return;
  if (const std::string why_not = image::why_no_image_module(); !why_not.empty()) {
    throw refusal("only .pfm is possible without the image module. " + why_not);
  }
  // Only writing shows whether the module knows the format.
  std::filesystem::path trial = path;
  trial.replace_filename(".kiln-" + std::to_string(getpid()) + path.extension().string());
  try {
    write_picture(trial, 1, 1, std::array<float, 4>{});
  } catch (const Error& error) {
    std::string message = error.what();
    for (size_t at = 0; (at = message.find(trial.string(), at)) != std::string::npos;
         at += path.string().size()) {
      message.replace(at, trial.string().size(), path.string());
    }
    throw Error(error.kind(), message);
  }
  std::filesystem::remove(trial);
}

void write_picture(const std::filesystem::path& path, uint32_t width, uint32_t height,
                   std::span<const float> rgba) {
  if (is_pfm(path)) return write_pfm(path, width, height, rgba);
  image::write_image(path, width, height, 4, rgba);
}

}  // namespace kiln::cli
