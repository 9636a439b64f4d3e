#include "plugin/src/viewport.h"

#include <gtest/gtest.h>

#include <functional>

namespace kiln::plugin {
namespace {

// Calls `during` in the middle of each render, and obeys a cancel after it.
class ScriptedRenderer : public Renderer {
 public:
  explicit ScriptedRenderer(std::function<void(const Request&)> during)
      : during_(std::move(during)) {}

  DeviceReport device(const std::stop_token& /*stop*/) override { return {}; }
  std::string why_no_image_module() override { return ""; }
  std::string why_unreadable(const scene::Image& /*image*/) override { return ""; }
  void prepare(const scene::Scene& /*scene*/) override {}
  void release() override {}
  RenderStatistics render(const scene::Scene& /*scene*/, const Request& request, Listener& listener,
                          const std::stop_token& stop) override {
    during_(request);
    throw_if_stopped(stop);
    listener.on_picture({});
    return {};
  }

 private:
  std::function<void(const Request&)> during_;
};

TEST(Viewport, FinishesEachFirstPictureWhileEditsKeepComing) {
  std::vector<uint32_t> sample_limits;
  Viewport viewport(std::make_unique<ScriptedRenderer>([&](const Request& request) {
    sample_limits.push_back(request.options.sample_limit);
    if (sample_limits.size() > 3) return;
    viewport.restart({}, {});
    viewport.restart({}, {});
  }));
  viewport.restart({}, {});
  ViewportState state;
  while (!state.finished) state = viewport.state(state.serial, 1);
  EXPECT_EQ(sample_limits, (std::vector<uint32_t>{1, 1, 1, 1, 0}));
  EXPECT_EQ(state.picture_serial, 5);
  EXPECT_EQ(state.picture_restart, 7);
}

TEST(Viewport, DenoisesOverTimeWhileOnlyTheViewMoves) {
  std::string uses;  // Afresh, following, or alone.
  auto renderer = std::make_unique<ScriptedRenderer>([&](const Request& request) {
    const Denoising& denoising = request.denoising;
    uses += !denoising.temporal ? '-' : denoising.follows ? 'F' : 'A';
    EXPECT_EQ(denoising.start_sample, denoising.temporal ? 1 : 8);
  });
  Viewport viewport(std::move(renderer));
  scene::Scene scene;
  const auto show = [&] {
    viewport.restart(scene, {.denoising = {.library = "", .start_sample = 8, .temporal = true}});
    ViewportState state;
    while (!state.finished) state = viewport.state(state.serial, 1);
  };
  show();
  scene.camera.to_world[3] = 1;
  show();
  scene.camera.left = -2;
  show();
  scene.lights[1] = std::make_shared<const scene::Light>();
  show();
  EXPECT_EQ(uses, "A-F-F-A-");
}

// Follows a renderer that takes a fixed time plus one for its pixels, and returns where it rests.
uint32_t settled_divider(double fixed_seconds, double full_seconds, uint32_t finest = 1) {
  Divider divider;
  uint32_t last = 0;
  for (int frame = 0; frame < 20; ++frame) {
    const uint32_t chosen = divider.choose({0, 0, 1920, 1080}, finest);
    EXPECT_TRUE(frame < 10 || chosen == last);
    divider.learn(fixed_seconds + full_seconds / (chosen * chosen), 0.012);
    last = chosen;
  }
  return last;
}

TEST(Divider, SettlesOnTheFinestThatKeepsUp) {
  EXPECT_EQ(settled_divider(0.001, 0.001), 1);
  EXPECT_EQ(settled_divider(0.003, 0.008), 1);
  EXPECT_EQ(settled_divider(0.003, 0.030), 2);
  EXPECT_EQ(settled_divider(0.001, 1.5), 12);
  EXPECT_EQ(settled_divider(0.001, 0.001, 2), 2);
  EXPECT_EQ(settled_divider(0.1, 0.1), 20);
}

}  // namespace
}  // namespace kiln::plugin
