#pragma once

// OpenImageIO and OpenColorIO live in a module that is loaded on first use, so that the rest of
// Kiln runs without them.

#include <cstdint>
#include <span>
#include <string>

#include "engine/base/image_source.h"

namespace kiln::image {

// Empty when image files can be read and written. Otherwise the cause, for the user.
std::string why_no_image_module();

// Empty when the image's file opens, which reads no pixels. Otherwise the cause.
std::string why_unreadable(const ImageSource& image);

// Throws an Error unless the extension names a format that can be written.
void check_format(const std::string& path);

// Writes scene-linear, premultiplied pixels, bottom row first, in the format that the extension
// names. Formats without floating point are encoded as sRGB. `channels` is 1, 3 or 4.
// On failure it throws an Error and leaves an existing file as it was.
void write_image(const std::string& path, uint32_t width, uint32_t height, uint32_t channels,
                 std::span<const float> pixels);

}  // namespace kiln::image
