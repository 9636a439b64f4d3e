#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>

#include <algorithm>
#include <climits>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string_view>

#include "engine/image/module/functions.h"

struct KilnImageReader {
  std::optional<OIIO::Filesystem::IOMemReader> memory;
  OIIO::ImageInput::unique_ptr input;
  OIIO::TypeDesc type;
  int frame = 0;
  KilnImageInfo info{};
};

namespace kiln::image_module {
namespace {

KilnSampleType sample_type(OIIO::TypeDesc type) {
  if (type == OIIO::TypeDesc::HALF) return kSampleHalf;
  if (type.is_floating_point()) return kSampleFloat;
  return type.size() > 1 ? kSampleUint16 : kSampleUint8;
}

bool has_straight_alpha(const OIIO::ImageInput& input) {
  // These readers do not say, and Blender takes their alpha as straight.
  constexpr int kTargaPremultiplied = 4;
  const std::string_view format = input.format_name();
  if (format == "dds" || format == "psd") return true;
  if (format == "targa") {
    return input.spec().get_int_attribute("targa:alpha_type") != kTargaPremultiplied;
  }
  return input.spec().get_int_attribute("oiio:UnassociatedAlpha") != 0;
}

// OpenImageIO 2.4 cannot tell the format of a file in memory, so each reader gets a try.
OIIO::ImageInput::unique_ptr open_in_memory(OIIO::Filesystem::IOProxy& memory,
                                            const OIIO::ImageSpec& config) {
  // Blender's formats. Targa has no signature, and comes last.
  for (const char* format : {"png", "jpeg", "openexr", "tiff", "hdr", "webp", "bmp", "dds", "psd",
                             "dpx", "jpeg2000", "sgi", "targa"}) {
    auto input = OIIO::ImageInput::create(format);
    memory.seek(0);
    OIIO::ImageSpec spec;
    if (input && input->set_ioproxy(&memory) && input->open("", spec, config)) return input;
    if (input) input->geterror();  // Or it is printed.
  }
  throw std::runtime_error("the packed file is damaged, or of an unknown format");
}

std::unique_ptr<KilnImageReader> open(const KilnImageFile& file, bool keep_straight) {
  auto reader = std::make_unique<KilnImageReader>();
  OIIO::ImageSpec config;
  config.attribute("oiio:UnassociatedAlpha", keep_straight ? 1 : 0);
  if (file.contents != nullptr) {
    reader->memory.emplace(const_cast<void*>(file.contents), file.size);
    reader->input = open_in_memory(*reader->memory, config);
  } else {
    reader->input = OIIO::ImageInput::open(file.path, &config);
  }
  if (!reader->input) throw std::runtime_error(OIIO::geterror());
  return reader;
}

}  // namespace

KilnImageReader* open_image(const KilnImageFile* file, KilnImageInfo* info) {
  auto reader = open(*file, /*keep_straight=*/true);
  if (file->premultiply_webp && std::string_view(reader->input->format_name()) == "webp")
    reader = open(*file, /*keep_straight=*/false);

  const uint32_t frame = file->frame;
  reader->frame = static_cast<int>(std::min<uint32_t>(frame, INT_MAX));
  if (frame > 0 && !reader->input->seek_subimage(reader->frame, 0)) {
    reader->input->geterror();  // Or it is printed.
    throw std::runtime_error("it has no frame " + std::to_string(frame));
  }

  const OIIO::ImageSpec& spec = reader->input->spec();
  if (spec.width < 1 || spec.height < 1 || spec.nchannels < 1 || spec.depth > 1) {
    throw std::runtime_error("it does not hold a flat picture");
  }
  *info = reader->info = {.width = static_cast<uint32_t>(spec.width),
                          .height = static_cast<uint32_t>(spec.height),
                          .channels = static_cast<uint32_t>(std::min(spec.nchannels, 4)),
                          .type = sample_type(spec.format),
                          .straight_alpha = has_straight_alpha(*reader->input)};
  constexpr OIIO::TypeDesc::BASETYPE kTypes[] = {OIIO::TypeDesc::UINT8, OIIO::TypeDesc::UINT16,
                                                 OIIO::TypeDesc::HALF, OIIO::TypeDesc::FLOAT};
  reader->type = kTypes[info->type];
  return reader.release();
}

void read_image(KilnImageReader* reader, void* pixels) {
  const KilnImageInfo& info = reader->info;
  const auto row_bytes = static_cast<OIIO::stride_t>(4 * reader->type.size() * info.width);
  std::byte* top_row = static_cast<std::byte*>(pixels) + row_bytes * (info.height - 1);
  if (!reader->input->read_image(reader->frame, 0, 0, static_cast<int>(info.channels), reader->type,
                                 top_row, OIIO::AutoStride, -row_bytes)) {
    throw std::runtime_error(reader->input->geterror());
  }
}

void describe_tiles(KilnImageReader* reader, KilnImageTiling* tiling) {
  const OIIO::ImageSpec finest = reader->input->spec();
  const int size = finest.tile_width;
  if (size < 1 || finest.tile_height != size) throw std::runtime_error("it has no square tiles");
  int level = 0;
  while (std::max(finest.width, finest.height) >> level > size) {
    const OIIO::ImageSpec spec = reader->input->spec_dimensions(0, ++level);
    reader->input->geterror();  // Or it is printed.
    if (spec.width != std::max(finest.width >> level, 1) ||
        spec.height != std::max(finest.height >> level, 1) || spec.tile_width != size)
      throw std::runtime_error("it lacks a level");
  }
  const std::string software = finest.get_string_attribute("Software");
  const bool is_from_blender = software.starts_with("Blender maketx v");
  if (is_from_blender && software != "Blender maketx v0")
    throw std::runtime_error("a later Blender has written it");
  *tiling = {uint32_t(size), uint32_t(level + 1), is_from_blender};
}

void read_tile(KilnImageReader* reader, const KilnImageTile* tile, void* pixels) {
  OIIO::ImageInput& input = *reader->input;
  const auto level = int(tile->level), size = int(tile->size),
             channels = int(reader->info.channels);
  const OIIO::ImageSpec spec = input.spec_dimensions(0, level);
  const int x = spec.x + int(tile->x), y = spec.y + int(tile->y);
  const size_t pixel_bytes = reader->type.size() * channels;
  if (spec.tile_width != size || int(tile->x) >= spec.width || int(tile->y) >= spec.height ||
      pixel_bytes * tile->size > tile->row_bytes) {
    input.geterror();
    throw std::runtime_error("it has changed");
  }
  if (!input.read_tiles(0, level, x, std::min(x + size, spec.x + spec.width), y,
                        std::min(y + size, spec.y + spec.height), 0, 1, 0, channels, reader->type,
                        pixels, OIIO::stride_t(pixel_bytes), OIIO::stride_t(tile->row_bytes))) {
    throw std::runtime_error(input.geterror());
  }
}

void close_image(KilnImageReader* reader) { delete reader; }

}  // namespace kiln::image_module
