#pragma once

// The boundary of the image module. It is plain C because the module and the engine each have
// their own C++ runtime. Functions that can fail return false or null, and fill `message`.

#include <cstddef>
#include <cstdint>

extern "C" {

enum KilnSampleType : uint32_t { kSampleUint8, kSampleUint16, kSampleHalf, kSampleFloat };

struct KilnImageMessage {
  char text[1024];
};

struct KilnImageInfo {
  uint32_t width;
  uint32_t height;
  uint32_t channels;  // 1 to 4: grey, grey and alpha, RGB, RGBA.
  KilnSampleType type;
  bool straight_alpha;  // What the file says of itself.
};

struct KilnImageFile {
  const char* path;
  const void* contents;  // If not null, these take the place of the path.
  size_t size;
  uint32_t frame;         // One picture of a movie or a multi-part file.
  bool premultiply_webp;  // OpenImageIO 2 does so whatever it is asked.
};

struct KilnImageTiling {
  uint32_t tile_size;
  uint32_t level_count;  // Down to the first that is a single tile.
  bool is_from_blender;
};

struct KilnImageTile {
  uint32_t level;
  uint32_t x, y;  // Of its top left texel.
  uint32_t size;
  size_t row_bytes;
};

struct KilnImageReader;
struct KilnColorTransform;

struct KilnImageModule {
  KilnImageReader* (*open_image)(const KilnImageFile* file, KilnImageInfo* info,
                                 KilnImageMessage* message);
  // Bottom row first. Each row has room for RGBA, and gets `channels` samples a pixel at its start.
  bool (*read_image)(KilnImageReader* reader, void* pixels, KilnImageMessage* message);
  // Fails unless the file has square tiles, and mipmaps.
  bool (*describe_tiles)(KilnImageReader* reader, KilnImageTiling* tiling,
                         KilnImageMessage* message);
  // Top row first. Each row gets `channels` samples a pixel at its start.
  bool (*read_tile)(KilnImageReader* reader, const KilnImageTile* tile, void* pixels,
                    KilnImageMessage* message);
  void (*close_image)(KilnImageReader* reader);

  // The format is that of `name`, and the file is `path`.
  bool (*write_image)(const char* name, const char* path, uint32_t width, uint32_t height,
                      uint32_t channels, const float* pixels, KilnImageMessage* message);

  // To scene linear, from a space of a configuration or by a CTF file.
  KilnColorTransform* (*find_transform)(const char* config_path, const char* color_space,
                                        KilnImageMessage* message);
  KilnColorTransform* (*read_transform)(const char* config_path, const char* ctf_path,
                                        KilnImageMessage* message);
  void (*apply_transform)(const KilnColorTransform* transform, float* rgba, size_t count);
  void (*free_transform)(KilnColorTransform* transform);
};

// The number in the name changes whenever the layouts above do.
[[gnu::visibility("default")]] const KilnImageModule* kiln_image_module_5();
}
