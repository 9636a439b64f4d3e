#include "plugin/cli/picture_file.h"

#include <algorithm>
#include <vector>

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/paths.h"
#include "engine/base/text.h"
#include "engine/checkpoint/fingerprint.h"
#include "engine/exr/exr_files.h"
#include "engine/image/module.h"
#include "plugin/cli/matte_metadata.h"

namespace kiln::cli {
namespace {

// A .kiln file is one view layer, which has no name. This is Blender's for a new one.
constexpr std::string_view kLayer = "ViewLayer";

void write_pfm(const std::filesystem::path& path, const plugin::FrameStore& store) {
  const scene::Rect& frame = store.frame();
  // The negative scale means little-endian.
  const std::string header =
      "PF\n" + std::to_string(frame.width) + " " + std::to_string(frame.height) + "\n-1.0\n";
  AtomicFile file(path);
  file.write(std::as_bytes(std::span(header)));
  std::vector<float> rgb(size_t{3} * frame.width);
  for (uint32_t row = 0; row < frame.height; ++row) {
    const std::vector<float> rgba =
        store.read(store.passes().at(0), {frame.x, frame.y + row, frame.width, 1});
    for (size_t i = 0; i < rgb.size(); ++i) rgb[i] = rgba[i / 3 * 4 + i % 3];
    file.write(std::as_bytes(std::span(rgb)));
  }
  file.commit();
}

// What Blender calls a pass's channels.
std::string_view letters_of(const plugin::FrameStore::Pass& pass) {
  const std::string& name = pass.name;
  if (name.starts_with("Crypto") && pass.channels == 4) return "rgba";
  if (name == "UV" && pass.channels == 3) return "UVA";
  if ((name == "Depth" || name == "Mist") && pass.channels == 1) return "Z";
  const bool is_vector = name == "Vector" || name == "Position" || name == "Normal" ||
                         name == kNormalPass ||
                         (name.starts_with("Denoising ") && name.ends_with(" Motion"));
  return is_vector || pass.channels == 1 ? "XYZW" : "RGBA";
}

void write_exr(const std::filesystem::path& path, const plugin::FrameStore& store,
               const scene::Scene& scene) {
  const scene::Rect& frame = store.frame();
  const std::string layer(kLayer);
  exr::Picture picture;
  picture.width = frame.width;
  picture.height = frame.height;
  picture.attributes = {
      {"cycles." + layer + ".samples", std::to_string(store.samples())},
      {"kiln." + layer + ".sample_offset", std::to_string(scene.settings.sample_offset)},
      {"kiln." + layer + ".seed", std::to_string(scene.settings.seed)},
      {"kiln." + layer + ".scene", std::to_string(checkpoint::digest_of(scene))}};
  for (const plugin::FrameStore::Pass& pass : store.passes()) {
    const std::string prefix = store.passes().size() == 1 ? "" : layer + "." + pass.name + ".";
    for (uint32_t channel = 0; channel < pass.channels; ++channel)
      picture.channels.push_back(prefix + letters_of(pass).at(channel));
    for (const std::string kind : {"Object", "Material", "Asset"}) {
      if (pass.name == "Crypto" + kind + "00")
        picture.attributes.merge(matte_metadata(scene, layer, kind));
    }
  }
  picture.read_rows = [&](uint32_t first, uint32_t count, std::span<float> pixels) {
    const size_t stride = picture.channels.size();
    size_t first_channel = 0;
    for (const plugin::FrameStore::Pass& pass : store.passes()) {
      const std::vector<float> values =
          store.read(pass, {frame.x, frame.y + frame.height - first - count, frame.width, count});
      const float* next = values.data();
      for (size_t row = count; row-- > 0;) {
        for (size_t x = 0; x < frame.width; ++x, next += pass.channels)
          std::copy_n(next, pass.channels,
                      &pixels[(row * frame.width + x) * stride + first_channel]);
      }
      first_channel += pass.channels;
    }
  };
  exr::write(path, picture);
}

}  // namespace

bool has_extension(const std::filesystem::path& path, const char* extension) {
  return lower_case(path.extension().string()) == extension;
}

void check_can_write_picture(const std::filesystem::path& path) {
  const auto refusal = [&](const std::string& why) {
    return Error(ErrorKind::File, "Cannot write " + path.string() + ": " + why);
  };
  if (is_folder(path)) throw refusal("it is a folder");
  if (!path.has_extension()) throw refusal("it needs an extension, such as .exr");
  const AtomicFile never_committed(path);
  if (has_extension(path, ".pfm")) return;
  if (const std::string why_not = image::why_no_image_module(); !why_not.empty()) {
    throw refusal("only .pfm is possible without the image module. " + why_not);
  }
  image::check_format(path.string());
}

void write_picture(const std::filesystem::path& path, const plugin::FrameStore& store,
                   const scene::Scene& scene) {
  if (has_extension(path, ".pfm")) return write_pfm(path, store);
  if (has_extension(path, ".exr")) return write_exr(path, store, scene);
  const scene::Rect& frame = store.frame();
  image::write_image(path.string(), frame.width, frame.height, 4,
                     store.read(store.passes().at(0), frame));
}

}  // namespace kiln::cli
