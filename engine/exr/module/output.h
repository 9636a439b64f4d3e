#pragma once

#include <OpenImageIO/imageio.h>

#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace kiln::exr_module {

struct Rows {
  int first;  // From the top of the picture.
  int count;
};

using RowSource = std::function<void(int subimage, Rows rows, std::span<float> pixels)>;

struct WriteFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Writes a few rows at a time, so that a picture of any size takes little memory.
void write_exr(const std::string& path, const std::vector<OIIO::ImageSpec>& subimages,
               const RowSource& source);

}  // namespace kiln::exr_module
