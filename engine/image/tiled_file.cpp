#include "engine/image/tiled_file.h"

#include <bit>
#include <cstring>

#include "engine/base/paths.h"
#include "engine/image/color_space.h"
#include "engine/image/module.h"
#include "engine/image/module_access.h"

namespace kiln::image {
namespace {

constexpr uint32_t kSmallestTile = 8;
constexpr uint32_t kLargestTile = 1024;

struct Opened {
  std::shared_ptr<KilnImageReader> reader;
  KilnImageInfo info = {};
  KilnImageMessage message = {};
};

Opened open_file(const std::string& path) {
  Opened opened;
  const std::string name = path_for_library(path);
  const KilnImageFile file = {
      .path = name.c_str(), .contents = nullptr, .size = 0, .frame = 0, .premultiply_webp = false};
  if (KilnImageReader* reader = image_module().open_image(&file, &opened.info, &opened.message))
    opened.reader = {reader, image_module().close_image};
  return opened;
}

// Blender gives a .tx file the time of its image, to the second.
bool is_current(const ImageSource& source) {
  const std::optional<FileStatus> tiled = status_of(source.mipmap_path);
  if (!tiled || tiled->kind != FileStatus::Kind::File) return false;
  const std::optional<FileStatus> image = status_of(source.path);
  const auto seconds = [](const FileStatus& status) {
    return std::chrono::floor<std::chrono::seconds>(status.changed);
  };
  return source.path.empty() || (image && seconds(*image) == seconds(*tiled));
}

struct Layout {
  KilnImageInfo info;
  KilnImageTiling tiling;
};

std::optional<Layout> layout_of(const ImageSource& source) {
  if (source.mipmap_path.empty() || !why_no_image_module().empty() || !is_current(source))
    return std::nullopt;
  Opened opened = open_file(source.mipmap_path);
  KilnImageTiling tiling = {};
  if (!opened.reader ||
      !image_module().describe_tiles(opened.reader.get(), &tiling, &opened.message))
    return std::nullopt;
  const uint32_t size = tiling.tile_size;
  // As in Cycles, an image that is smaller than a tile is loaded whole.
  if (!std::has_single_bit(size) || size < kSmallestTile || size > kLargestTile ||
      size > std::max(opened.info.width, opened.info.height))
    return std::nullopt;
  return Layout{opened.info, tiling};
}

Texture prepared_sample(const KilnImageInfo& info, const ImageSource& source,
                        const std::string& color_config) {
  const size_t sample_bytes = info.type == kSampleUint8 ? 1 : info.type == kSampleFloat ? 4 : 2;
  const TexelFormat first = info.channels == 1 ? TexelFormat::Grey8 : TexelFormat::Rgba8;
  Texture sample;
  sample.format = TexelFormat(uint32_t(first) + info.type);
  sample.texels = std::vector<std::byte>(sample_bytes * info.channels);
  sample.premultiplied = is_premultiplied(source);
  try {
    sample.srgb = ColorSpace(source, color_config).is_srgb();
  } catch (const Error&) {  // Blender has converted it already.
    sample.srgb = false;
  }
  return sample;
}

}  // namespace

bool has_tiled_file(const ImageSource& source) { return layout_of(source).has_value(); }

Shared<TiledFile> TiledFile::open(const ImageSource& source, const std::string& color_config,
                                  BlenderVersion version) {
  const std::optional<Layout> layout = layout_of(source);
  if (!layout) return nullptr;
  const auto& [info, tiling] = *layout;
  TiledFile file = {.path = source.mipmap_path,
                    .width = info.width,
                    .height = info.height,
                    .tile_size = tiling.tile_size,
                    .level_count = tiling.level_count,
                    .sample = {},
                    .converter = {}};
  if (tiling.is_from_blender && (info.channels == 1 || info.channels == 4)) {
    file.sample = prepared_sample(info, source, color_config);
  } else {
    file.converter = converter_for(info, source, color_config, version);
    file.sample = file.converter(
        1, 1, [](std::span<std::byte> texel) { std::ranges::fill(texel, std::byte{}); });
  }
  return share(std::move(file));
}

TileReader::TileReader(Shared<TiledFile> file) : file_(std::move(file)) {
  Opened opened = open_file(file_->path);
  if (!opened.reader) throw DamagedTiles(file_->path, opened.message.text);
  reader_ = std::move(opened.reader);
}

void TileReader::read(uint32_t level, uint32_t column, uint32_t row, std::span<std::byte> tile) {
  const uint32_t size = file_->tile_size;
  const auto read_into = [&](std::span<std::byte> texels) {
    const KilnImageTile place = {level, column * size, row * size, size, texels.size() / size};
    if (KilnImageMessage message{};
        !image_module().read_tile(reader_.get(), &place, texels.data(), &message))
      throw DamagedTiles(file_->path, message.text);
  };
  if (!file_->converter) return read_into(tile);
  const Texture converted = file_->converter(size, size, [&](std::span<std::byte> texels) {
    std::ranges::fill(texels, std::byte{});  // A tile may reach past the image.
    read_into(texels);
  });
  std::memcpy(tile.data(), converted.texels.data(), tile.size());
}

}  // namespace kiln::image
