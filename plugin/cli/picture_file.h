#pragma once

#include <filesystem>

#include "engine/scene/scene.h"
#include "plugin/src/frame_store.h"

namespace kiln::cli {

bool has_extension(const std::filesystem::path& path, const char* extension);  // In any case.

// Throws now what write_picture() would throw after the render.
void check_can_write_picture(const std::filesystem::path& path);

// In the format that the extension names. OpenEXR takes every pass, and says which samples they
// hold; the others take Combined. PFM needs no image module.
void write_picture(const std::filesystem::path& path, const plugin::FrameStore& store,
                   const scene::Scene& scene);

}  // namespace kiln::cli
