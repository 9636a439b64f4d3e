#pragma once

#include <OpenImageIO/imageio.h>

#include <functional>
#include <span>
#include <vector>

namespace kiln::exr_module {

struct Rows {
  int first;  // From the top of the picture.
  int count;
};

using RowSource = std::function<void(int subimage, Rows rows, std::span<float> pixels)>;

// Writes a few rows at a time, so that a picture of any size takes little memory.
void write_exr(int descriptor, const std::vector<OIIO::ImageSpec>& subimages,
               const RowSource& source);

}  // namespace kiln::exr_module
