#include "plugin/cli/denoise_frame.h"

#include <algorithm>
#include <set>

#include "engine/base/error.h"

namespace kiln::cli {
namespace {

// Kiln's own comes first, because Cycles' two are black under motion blur.
constexpr std::string_view kMotionPasses[] = {kMotionPass, "Vector", "Denoising Backward Motion"};

struct Target {
  std::string_view pass, noisy_pass;
  uint32_t channels;
};
constexpr Target kTargets[] = {{"Combined", "Noisy Image", 4},
                               {"Shadow Catcher", "Noisy Shadow Catcher", 3}};

// One layer in one view. It gives passes as a tile has them: interleaved, and from the bottom.
class Layer {
 public:
  Layer(const exr::Frame& frame, std::string name, std::string view)
      : frame_(frame), name_(std::move(name)), view_(std::move(view)) {}

  // Empty unless it has all of the channels.
  std::vector<float> read(std::string_view pass, std::string_view letters) const {
    std::vector<float> values(size_t{frame_.width} * frame_.height * letters.size());
    const bool is_whole =
        visit(pass, letters, [&](float& stored, size_t index) { values[index] = stored; });
    return is_whole ? values : std::vector<float>();
  }

  void write(std::string_view pass, std::string_view letters, std::span<const float> values) const {
    visit(pass, letters, [&](float& stored, size_t index) { stored = values[index]; });
  }

 private:
  bool visit(std::string_view pass, std::string_view letters, const auto& act) const {
    size_t found = 0;
    for (const exr::Channel& channel : frame_.channels) {
      const size_t place = letters.find(channel.letter);
      if (channel.layer != name_ || channel.view != view_ || channel.pass != pass ||
          channel.letter.size() != 1 || place == std::string_view::npos)
        continue;
      ++found;
      float* next = channel.values.data();
      for (size_t row = frame_.height; row-- > 0;) {
        for (size_t x = 0; x < frame_.width; ++x)
          act(*next++, (row * frame_.width + x) * letters.size() + place);
      }
    }
    return found == letters.size();
  }

  const exr::Frame& frame_;
  std::string name_, view_;
};

// Returns whether it has the guides.
bool denoise_layer(const exr::Frame& frame, const Layer& layer, plugin::PassDenoiser& denoiser) {
  const std::vector<float> albedo = layer.read(kAlbedoPass, "RGB");
  const std::vector<float> normal = layer.read(kNormalPass, "XYZ");
  std::vector<float> motion;
  for (const std::string_view pass : kMotionPasses) {
    if (motion.empty()) motion = layer.read(pass, "XYZ");
  }
  if (albedo.empty() || normal.empty() || motion.empty()) return false;
  const std::vector<float> quarters = layer.read(kQuartersPart, "RGBA");
  Tile guides = {{0, 0, frame.width, frame.height},
                 0,
                 true,
                 {{kAlbedoPass, 3, albedo},
                  {kNormalPass, 3, normal},
                  {kMotionPass, 3, motion},
                  {kQuartersPart, 4, quarters, false}}};
  const std::vector<float> uncaught = layer.read(kUncaughtPart, "RGBA");
  const std::vector<float> shadows = layer.read(kShadowsPart, "RGB");
  const std::vector<float> backdrop = layer.read(kBackdropPart, "RGB");
  if (!uncaught.empty() && std::ranges::any_of(shadows, [](float lit) { return lit != 0; })) {
    guides.passes.insert(guides.passes.end(), {{kUncaughtPart, 4, uncaught, false},
                                               {kShadowsPart, 3, shadows, false},
                                               {kBackdropPart, 3, backdrop, false}});
  }
  for (const auto& [pass, noisy_pass, channels] : kTargets) {
    const std::string_view letters = std::string_view("RGBA").substr(0, channels);
    const std::vector<float> stored = layer.read(pass, letters);
    const std::vector<float> before_denoising = layer.read(noisy_pass, letters);
    const std::vector<float>& noisy = before_denoising.empty() ? stored : before_denoising;
    if (noisy.empty()) continue;
    std::vector<float> color = noisy;
    // The render may have denoised the shadows in its alpha.
    for (size_t alpha = 3; channels == 4 && alpha < stored.size(); alpha += 4)
      color[alpha] = stored[alpha];
    denoiser.denoise(guides, {pass, channels, noisy}, color, 0);
    layer.write(pass, letters, color);
  }
  return true;
}

}  // namespace

const std::vector<std::string>& passes_to_denoise() {
  static const std::vector<std::string> kPasses = [] {
    std::vector<std::string> passes(std::begin(kMotionPasses), std::end(kMotionPasses));
    for (const std::string_view pass :
         {kAlbedoPass, kNormalPass, kQuartersPart, kUncaughtPart, kShadowsPart, kBackdropPart})
      passes.emplace_back(pass);
    for (const Target& target : kTargets) {
      passes.emplace_back(target.pass);
      passes.emplace_back(target.noisy_pass);
    }
    return passes;
  }();
  return kPasses;
}

void denoise_frame(const exr::Frame& frame, plugin::PassDenoiser& denoiser,
                   plugin::Denoising& settings) {
  std::set<std::pair<std::string, std::string>> layers;
  for (const exr::Channel& channel : frame.channels) layers.emplace(channel.layer, channel.view);
  bool has_guides = false;
  for (const auto& [name, view] : layers) {
    settings.sequence = name + "\n" + view;
    has_guides |= denoise_layer(frame, Layer(frame, name, view), denoiser);
  }
  if (has_guides) return;
  throw Error(
      ErrorKind::File,
      "it has no layer with Denoising Albedo, Denoising Normal and Denoising Motion. Render "
      "to multilayer OpenEXR, with Temporal Denoising and the Denoising Data passes on");
}

}  // namespace kiln::cli
