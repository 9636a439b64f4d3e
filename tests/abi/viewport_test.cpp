#include <thread>

#include "tests/abi/host.h"
#include "tests/system/system.h"

namespace host {
namespace {

using State = kiln_viewport_state;

class Viewport {
 public:
  explicit Viewport(const kiln_session_options& options) {
    ok(kiln_viewport_create(&options, &viewport_));
  }
  ~Viewport() { kiln_viewport_destroy(viewport_); }
  kiln_viewport* get() const { return viewport_; }

  void restart(const Scene& scene, uint32_t pixel_size = 1) const {
    auto options = fresh(kiln_viewport_options_init);
    options.pixel_size = pixel_size;
    ok(kiln_viewport_restart(viewport_, scene.get(), &options));
  }

  const State& poll(double seconds = 0) const {
    const State* state = nullptr;
    ok(kiln_viewport_poll(viewport_, seconds, &state));
    return *state;
  }

  // Also returns when it has finished or failed.
  const State& await_samples(uint32_t samples) const {
    for (const State* state = &poll();; state = &poll(1)) {
      if (state->finished != 0 || (state->picture != nullptr && state->picture->samples >= samples))
        return *state;
    }
  }
  const State& await_end() const { return await_samples(UINT32_MAX); }

 private:
  kiln_viewport* viewport_ = nullptr;
};

Rgba left_of(const State& state) {
  if (state.picture == nullptr) throw std::runtime_error(std::string("No picture: ") + state.error);
  const kiln_rect& rect = state.picture->rect;
  const float* value = state.picture->passes[0]->values +
                       size_t{4} * (rect.height / 2 * rect.width + rect.width / 4);
  return {value[0], value[1], value[2], value[3]};
}

class Viewports : public BothWays {
 protected:
  Scene scene;
  Viewport viewport{session_options(GetParam())};
};
INSTANTIATE_TEST_SUITE_P(, Viewports, testing::Bool(), way_name);

TEST_P(Viewports, ConvergeToTheFinalRender) {
  scene.set_panel_mesh(0.01f);
  scene.change_settings([](kiln_settings& settings) { settings.tile_size = 16; });
  viewport.restart(scene);
  const State& state = viewport.await_end();
  ASSERT_STREQ(state.error, "");
  ASSERT_EQ(state.picture->rect.width, 64);
  EXPECT_EQ(state.picture->samples, 4);
  const Frame frame = Session(session_options(false)).render(scene.get());
  for (size_t i = 0; i < frame.pixels.size(); ++i) {
    ASSERT_NEAR(state.picture->passes[0]->values[4 * i], frame.pixels[i][0], 1e-5);
  }
}

TEST_P(Viewports, DropARenderForTheLatestEdit) {
  scene.set_samples(kEndless);
  viewport.restart(scene);
  EXPECT_THAT(left_of(viewport.await_samples(2)), IsColor(1, 0, 0));
  scene.set_samples(2);
  for (int edit = 1; edit <= 50; ++edit) {
    scene.set_glow(0, static_cast<float>(edit), 0);
    viewport.restart(scene, 4);
  }
  const State& state = viewport.await_end();
  EXPECT_THAT(left_of(state), IsColor(0, 50, 0));
  EXPECT_EQ(state.picture_restart, 51);
  EXPECT_EQ(state.picture_divider, 4);
  EXPECT_EQ(state.picture->rect.width, 16);
}

TEST_P(Viewports, KeepTheirSamplesThroughAPause) {
  scene.set_samples(kEndless);
  viewport.restart(scene);
  viewport.await_samples(2);
  ok(kiln_viewport_pause(viewport.get(), 1));
  const uint32_t samples = viewport.poll().picture->samples;
  std::this_thread::sleep_for(std::chrono::milliseconds(400));
  EXPECT_EQ(viewport.poll().picture->samples, samples);
  const uint64_t serial = viewport.poll().picture_serial;
  ok(kiln_viewport_pause(viewport.get(), 0));
  while (viewport.poll(1).picture_serial == serial) continue;
  EXPECT_GT(viewport.poll().picture->samples, samples);
  ok(kiln_viewport_pause(viewport.get(), 1));  // It must close while paused, too.
}

TEST_P(Viewports, ReportAFailureUntilTheNextRestart) {
  ok(kiln_scene_remove_mesh(scene.get(), kPanel));
  viewport.restart(scene);
  EXPECT_THAT(viewport.await_end().error, testing::HasSubstr("its mesh 1 is not in the scene"));
  scene.set_panel_mesh(0);
  viewport.restart(scene);
  EXPECT_EQ(viewport.await_end().status, KILN_OK);
}

TEST(IsolatedViewport, NeverWaitsForAStuckWorkerAndOutlivesIt) {
  Scene scene;
  scene.set_samples(kEndless);
  kiln_session_options options = session_options(true);
  options.stall_seconds = 3;
  auto viewport = std::make_unique<Viewport>(options);
  viewport->restart(scene);
  const State& before = viewport->await_samples(2);
  ASSERT_GT(before.worker_id, 0);
  kiln::freeze_process(before.worker_id);
  EXPECT_THAT(viewport->await_end().error, testing::HasSubstr("stopped responding"));
  EXPECT_THAT(left_of(viewport->poll()), IsColor(1, 0, 0));

  scene.set_glow(0, 0, 1);
  scene.set_samples(1);
  viewport->restart(scene);
  const State& after = viewport->await_end();
  EXPECT_THAT(left_of(after), IsColor(0, 0, 1));
  const int64_t worker = after.worker_id;
  ASSERT_GT(worker, 0);
  kiln::freeze_process(worker);
  viewport->restart(scene);
  viewport.reset();
  EXPECT_FALSE(kiln::process_exists(worker));
}

}  // namespace
}  // namespace host
