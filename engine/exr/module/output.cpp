#include "engine/exr/module/output.h"

#include <algorithm>

namespace kiln::exr_module {
namespace {

constexpr int kRowsAtOnce = 64;

// OpenEXR writes its last bytes in a destructor, which hides a full disk.
bool is_whole(const std::string& path, int subimage, const OIIO::ImageSpec& spec) {
  const auto input = OIIO::ImageInput::create("openexr");
  OIIO::ImageSpec first;
  std::vector<float> row(spec.width);
  const int end = spec.y + spec.height;
  return input && input->open(path, first) &&
         input->read_scanlines(subimage, 0, end - 1, end, 0, 0, 1, OIIO::TypeDesc::FLOAT,
                               row.data());
}

}  // namespace

void write_exr(const std::string& path, const std::vector<OIIO::ImageSpec>& subimages,
               const RowSource& source) {
  const auto output = OIIO::ImageOutput::create("openexr");
  if (!output) throw std::runtime_error(OIIO::geterror());
  const auto check = [&](bool succeeded) {
    if (!succeeded) throw WriteFailure(output->geterror());
  };
  // By name, since OpenImageIO 2.4 ignores an IOProxy for a file of several parts.
  check(subimages.size() == 1 ? output->open(path, subimages[0])
                              : output->open(path, int(subimages.size()), subimages.data()));
  std::vector<float> pixels;
  for (int subimage = 0; subimage < std::ssize(subimages); ++subimage) {
    const OIIO::ImageSpec& spec = subimages[subimage];
    if (subimage > 0) check(output->open(path, spec, OIIO::ImageOutput::AppendSubimage));
    for (int first = 0; first < spec.height; first += kRowsAtOnce) {
      const int count = std::min(kRowsAtOnce, spec.height - first);
      pixels.assign(size_t(count) * spec.width * spec.nchannels, 0);
      source(subimage, {first, count}, pixels);
      check(output->write_scanlines(spec.y + first, spec.y + first + count, 0,
                                    OIIO::TypeDesc::FLOAT, pixels.data()));
    }
  }
  check(output->close());
  if (!is_whole(path, int(subimages.size()) - 1, subimages.back()))
    throw WriteFailure("it was cut off");
}

}  // namespace kiln::exr_module
