#include "engine/exr/module/rewrite.h"

#include <algorithm>

#include "engine/exr/module/part.h"

namespace kiln::exr_module {
namespace {

using Channels = std::map<ChannelName, std::vector<float>>;

Channels read_passes(Part& file, std::span<const char* const> passes) {
  constexpr int kRowsAtOnce = 256;
  const int height = file.subimages()[0].height;
  Channels channels;
  for (int first = 0; first < height; first += kRowsAtOnce) {
    file.select({first, std::min(kRowsAtOnce, height - first)});
    for (int subimage = 0; subimage < std::ssize(file.subimages()); ++subimage) {
      for (const ChannelName& name : file.channels(subimage)) {
        if (std::ranges::find(passes, std::string_view(name.pass)) == passes.end()) continue;
        const std::vector<float> rows = file.values(name);
        std::vector<float>& all = channels[name];
        all.insert(all.end(), rows.begin(), rows.end());
      }
    }
  }
  return channels;
}

}  // namespace

void rewrite(const KilnExrRewrite& request, const char* output) {
  Part file(request.input);
  const OIIO::ImageSpec& first = file.subimages()[0];
  Channels channels = read_passes(file, {request.passes, request.pass_count});
  std::vector<KilnExrChannel> list;
  for (auto& [name, values] : channels) {
    list.push_back({name.layer.c_str(), name.view.c_str(), name.pass.c_str(), name.letter.c_str(),
                    values.data()});
  }
  const std::string camera(first.get_string_attribute("Camera"));
  const KilnExrFrame frame = {uint32_t(first.width), uint32_t(first.height), camera.c_str(),
                              list.size(), list.data()};
  if (!request.edit(request.user, &frame)) throw std::runtime_error("its pixels are lost");

  write_exr(output, file.subimages(), [&](int subimage, Rows rows, std::span<float> pixels) {
    file.select(rows);
    const std::vector<ChannelName>& names = file.channels(subimage);
    for (size_t channel = 0; channel < names.size(); ++channel) {
      const auto edited = channels.find(names[channel]);
      const bool is_kept = edited == channels.end();
      const std::vector<float> kept = is_kept ? file.values(names[channel]) : std::vector<float>();
      const float* next = is_kept ? kept.data() : &edited->second[size_t(rows.first) * first.width];
      for (size_t i = channel; i < pixels.size(); i += names.size()) pixels[i] = *next++;
    }
  });
}

}  // namespace kiln::exr_module
