#pragma once

#include <gmock/gmock.h>

#include <map>
#include <numeric>

#include "engine/base/error.h"
#include "tests/unit/render/test_scene.h"

namespace kiln {

// Every pass of a frame, and how its render went.
struct Result : RenderListener {
  explicit Result(const scene::Settings& settings)
      : width(settings.width), height(settings.height) {}

  void on_tile(const Tile& tile) override {
    if (!tile.finished) return;
    ++tiles;
    for (const PassPixels& pass : tile.passes) {
      std::vector<float>& values = passes[std::string(pass.name)];
      values.resize(size_t{width} * height * pass.channels);
      const size_t length = size_t{tile.rect.width} * pass.channels;
      for (size_t y = 0; y < tile.rect.height; ++y) {
        std::copy_n(&pass.values[y * length], length,
                    &values[((tile.rect.y + y) * width + tile.rect.x) * pass.channels]);
      }
    }
  }
  void on_progress(const Progress& progress) override {
    if (watch) watch(progress);
  }
  void on_warning(const std::string& message) override { ADD_FAILURE() << message; }

  uint32_t width;
  uint32_t height;
  std::function<void(const Progress&)> watch;
  std::map<std::string, std::vector<float>> passes;
  size_t tiles = 0;
  RenderStatistics statistics;
};

inline Result result_of(Session& session, const scene::Scene& scene,
                        const RenderOptions& options = {}) {
  Result result(scene.settings);
  result.statistics = session.render(scene, options, result, {});
  return result;
}

// Equal in every pass, but for the order in which sums were rounded.
inline testing::AssertionResult same_passes(const Result& a, const Result& b) {
  if (a.passes.empty() || a.passes.size() != b.passes.size())
    return testing::AssertionFailure()
           << a.passes.size() << " and " << b.passes.size() << " passes";
  for (const auto& [name, values] : a.passes) {
    const std::vector<float>& others = b.passes.at(name);
    for (size_t i = 0; i < values.size(); ++i) {
      if (std::abs(values[i] - others.at(i)) <= 1e-4f * std::abs(values[i]) + 1e-5f) continue;
      return testing::AssertionFailure()
             << name << "[" << i << "] is " << values[i] << " and " << others[i];
    }
  }
  return testing::AssertionSuccess();
}

constexpr scene::Id kPoster = 100;

// The busy scene, and a quad that shows an image of `side` by `side` bytes of RGBA.
inline TestScene poster_scene(uint32_t side, scene::Id image_id = kPoster) {
  TestScene scene = busy_scene();
  std::vector<uint8_t> bytes(size_t{4} * side * side, 255);
  for (size_t i = 0; i < bytes.size(); i += 4) bytes[i] = uint8_t(i / 4 % side * 255 / side);
  scene::Image image;
  image.name = "Poster";
  image.width = image.height = side;
  image.bytes = std::move(bytes);
  scene.images[image_id] = std::make_shared<const scene::Image>(image);
  scene.add(quad(),
            graph_of({node("TexCoord"),
                      node("TexImage", link("Vector", 0, "Object"),
                           R"("image": )" + std::to_string(image_id)),
                      node("BsdfDiffuse", link("Color", 1, "Color"))}),
            {at(0, 0, 0.9f, 0.3f)});
  return scene;
}

inline auto fails_with(const testing::Matcher<std::string>& message) {
  return testing::ThrowsMessage<Error>(message);
}

}  // namespace kiln
