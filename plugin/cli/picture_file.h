#pragma once

#include <filesystem>
#include <span>

namespace kiln::cli {

// Throws now what write_picture() would throw after the render.
void check_can_write_picture(const std::filesystem::path& path);

// RGBA, bottom row first, in the format that the extension names. PFM needs no image module.
void write_picture(const std::filesystem::path& path, uint32_t width, uint32_t height,
                   std::span<const float> rgba);

}  // namespace kiln::cli
