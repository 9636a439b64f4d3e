#include "engine/exr/module/api.h"

#include <cstdio>

#include "engine/exr/module/merge.h"
#include "engine/exr/module/output.h"
#include "engine/exr/module/rewrite.h"

namespace kiln::exr_module {
namespace {

bool guarded(KilnExrMessage* message, const auto& work) {
  try {
    work();
    return true;
  } catch (const std::exception& error) {
    std::snprintf(message->text, sizeof message->text, "%s", error.what());
    message->is_about_output = dynamic_cast<const WriteFailure*>(&error) != nullptr;
    return false;
  }
}

void write_picture(const KilnExrPicture& picture, const char* output) {
  OIIO::ImageSpec spec(int(picture.width), int(picture.height), int(picture.channel_count),
                       OIIO::TypeDesc::FLOAT);
  spec.channelnames.assign(picture.channels, picture.channels + picture.channel_count);
  for (size_t i = 0; i < picture.attribute_count; ++i)
    spec.attribute(picture.attributes[2 * i], picture.attributes[2 * i + 1]);
  write_exr(output, {spec}, [&](int /*subimage*/, Rows rows, std::span<float> pixels) {
    if (!picture.read_rows(picture.user, rows.first, rows.count, pixels.data()))
      throw std::runtime_error("its pixels are lost");
  });
}

}  // namespace
}  // namespace kiln::exr_module

const KilnExrModule* kiln_exr_module_4() {
  using namespace kiln::exr_module;
  static const KilnExrModule functions = {
      .write =
          [](const KilnExrPicture* picture, const char* output, KilnExrMessage* message) {
            return guarded(message, [&] { write_picture(*picture, output); });
          },
      .merge =
          [](const char* const* paths, size_t count, bool any_scene, const char* output,
             KilnExrMessage* message) {
            return guarded(message, [&] {
              const std::string warning = merge({paths, paths + count}, any_scene, output);
              std::snprintf(message->text, sizeof message->text, "%s", warning.c_str());
            });
          },
      .rewrite =
          [](const KilnExrRewrite* request, const char* output, KilnExrMessage* message) {
            return guarded(message, [&] { rewrite(*request, output); });
          },
  };
  return &functions;
}
