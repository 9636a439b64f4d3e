#pragma once

// The functions behind KilnImageModule. They report failure by throwing.

#include "engine/image/module/api.h"

namespace kiln::image_module {

KilnImageReader* open_image(const KilnImageFile* file, KilnImageInfo* info);
void read_image(KilnImageReader* reader, void* pixels);
void describe_tiles(KilnImageReader* reader, KilnImageTiling* tiling);
void read_tile(KilnImageReader* reader, const KilnImageTile* tile, void* pixels);
void close_image(KilnImageReader* reader);

void write_image(const char* name, const char* path, uint32_t width, uint32_t height,
                 uint32_t channels, const float* pixels);

KilnColorTransform* find_transform(const char* config_path, const char* color_space);
KilnColorTransform* read_transform(const char* config_path, const char* ctf_path);
void apply_transform(const KilnColorTransform* transform, float* rgba, size_t count);
void free_transform(KilnColorTransform* transform);

}  // namespace kiln::image_module
