#include <thread>

#include "tests/abi/host.h"
#include "tests/unit/base/scratch_folder.h"

namespace host {
namespace {

using testing::Contains;
using testing::HasSubstr;

class Sessions : public BothWays {
 protected:
  Scene scene;
  Session session{session_options(GetParam())};
};
INSTANTIATE_TEST_SUITE_P(, Sessions, testing::Bool(), way_name);

TEST_P(Sessions, ShowEveryKindOfEdit) {
  ok(kiln_session_prepare(session.get(), scene.get()));
  Frame frame = session.render(scene.get());
  ASSERT_EQ(frame.error, "");
  EXPECT_THAT(frame.left(), IsColor(1, 0, 0));
  EXPECT_THAT(frame.right(), IsColor(0, 0, 0));

  scene.set_glow(0, 2, 0);
  EXPECT_THAT(session.render(scene.get()).left(), IsColor(0, 2, 0));
  scene.set_panel_mesh(1);
  EXPECT_THAT(session.render(scene.get()).right(), IsColor(0, 2, 0));
  scene.move_panel(1);
  EXPECT_THAT(session.render(scene.get()).left(), IsColor(0, 0, 0));
  ok(kiln_session_release(session.get()));
  EXPECT_THAT(session.render(scene.get()).right(), IsColor(0, 2, 0));
  ok(kiln_scene_remove_object(scene.get(), kPanel));
  EXPECT_THAT(session.render(scene.get()).right(), IsColor(0, 0, 0));
}

TEST_P(Sessions, DeliverEachPixelOfTheBorderOnce) {
  scene.change_settings([](kiln_settings& settings) {
    settings.tile_size = 16;
    settings.border = {.x = 5, .y = 3, .width = 50, .height = 20};
  });
  const Frame frame = session.render(scene.get());
  EXPECT_EQ(frame.finished_pixels, 50 * 20);
  EXPECT_THAT(frame.pixels[3 * 64 + 5], IsColor(1, 0, 0));
  EXPECT_THAT(frame.pixels[3 * 64 + 4], IsColor(0, 0, 0));
  const kiln_statistics* statistics = nullptr;
  ok(kiln_session_statistics(session.get(), &statistics));
  EXPECT_EQ(statistics->paths, 50 * 20 * 4);
}

TEST_P(Sessions, RenderASavedSceneAlike) {
  const kiln::ScratchFolder folder;
  ok(kiln_scene_save(scene.get(), (folder / "a.kiln").c_str()));
  kiln_scene* loaded = nullptr;
  ok(kiln_scene_load((folder / "a.kiln").c_str(), &loaded));
  const Frame frame = session.render(loaded);
  kiln_scene_destroy(loaded);
  EXPECT_THAT(frame.left(), IsColor(1, 0, 0));
  const Frame other = Session(session_options(!GetParam())).render(scene.get());
  for (size_t i = 0; i < frame.pixels.size(); ++i)
    ASSERT_NEAR(frame.pixels[i][0], other.pixels[i][0], 1e-5);
}

TEST_P(Sessions, CancelFromAnotherThreadAndRenderAgain) {
  scene.set_samples(kEndless);
  const auto cancel = [&] { std::thread(kiln_session_cancel, session.get()).join(); };
  EXPECT_EQ(session.render(scene.get(), cancel).status, KILN_ERROR_CANCELLED);
  cancel();  // With no render in progress, this must not touch the next.
  scene.set_samples(1);
  EXPECT_THAT(session.render(scene.get()).left(), IsColor(1, 0, 0));
}

TEST_P(Sessions, RenderASnapshotAndRefuseOverlappingCalls) {
  kiln_status inner = KILN_OK;
  const Frame frame = session.render(scene.get(), [&] {
    inner = kiln_session_release(session.get());
    scene.set_glow(0, 0, 1);
  });
  EXPECT_EQ(inner, KILN_ERROR_INVALID_ARGUMENT);
  EXPECT_THAT(frame.left(), IsColor(1, 0, 0));
}

TEST_P(Sessions, NameAMissingItemAndGoOn) {
  ok(kiln_scene_remove_mesh(scene.get(), kPanel));
  ok(kiln_session_prepare(session.get(), scene.get()));
  EXPECT_THAT(session.render(scene.get()).status,
              FailsWith(KILN_ERROR_INVALID_ARGUMENT, "\"Panel\": its mesh 1 is not in the scene"));
  const auto empty = fresh(kiln_mesh_init);
  ok(kiln_scene_set_mesh(scene.get(), kPanel, &empty));
  EXPECT_EQ(session.render(scene.get()).finished_pixels, 64 * 32);
}

TEST_P(Sessions, NameAMalformedGraph) {
  scene.set_graph("{\"version\": 1, \"trees\": [");
  EXPECT_THAT(session.render(scene.get()).status, FailsWith(KILN_ERROR_INVALID_ARGUMENT, "Paint"));
}

TEST_P(Sessions, WarnOfAMissingTextureInEveryRender) {
  auto image = fresh(kiln_image_init);
  image.name = "Bricks";
  image.path = "/no/such/bricks.png";
  ok(kiln_scene_set_image(scene.get(), 1, &image));
  scene.set_graph(kImageGraph);
  for (int render = 0; render < 2; ++render) {
    const Frame frame = session.render(scene.get());
    EXPECT_THAT(frame.warnings, Contains(HasSubstr("Bricks")));
    EXPECT_THAT(frame.left(), IsColor(1, 0, 1));
  }
}

TEST_P(Sessions, PackBlendersFloatPixelsToTheirBytes) {
  std::vector<Rgba> pixels(size_t{512} * 512, {1 / 255.0f, 128 / 255.0f, 254 / 255.0f, 1});
  auto image = fresh(kiln_image_init);
  image.width = image.height = 512;
  image.pixel_format = KILN_PIXELS_BYTES_AS_FLOATS;
  image.pixels = pixels.data();
  image.is_data = 1;
  ok(kiln_scene_set_image(scene.get(), 1, &image));
  scene.set_graph(kImageGraph);
  EXPECT_THAT(session.render(scene.get()).left(), IsColor(1 / 255.0, 128 / 255.0, 254 / 255.0));
}

TEST_P(Sessions, DenoiseOrSayWhyNot) {
  auto denoising = fresh(kiln_denoising_init);
  denoising.library = std::getenv("KILN_TEST_DENOISER");
  auto options = fresh(kiln_render_options_init);
  options.denoising = &denoising;
  scene.change_settings([](kiln_settings& settings) { settings.tile_size = 32; });
  const Frame denoised = session.render(scene.get(), nullptr, options);
  EXPECT_EQ(denoised.finished_pixels, 64 * 32);
  EXPECT_NEAR(denoised.left()[0], 1, 0.1);
  const bool is_untouched = denoised.left()[0] == session.render(scene.get()).left()[0];
  EXPECT_EQ(is_untouched, testing::Value(denoised.warnings, Contains(HasSubstr("not denoised"))));
  EXPECT_FALSE(is_untouched && denoising.library != nullptr);
}

TEST_P(Sessions, NameAnUnknownDevice) {
  kiln_session_options options = session_options(GetParam());
  options.device = "toaster";
  kiln_session* other = nullptr;
  const kiln_device* device = nullptr;
  kiln_status status = kiln_session_create(&options, &other);
  if (status == KILN_OK) status = kiln_session_device(other, &device);
  kiln_session_destroy(other);
  EXPECT_NE(status, KILN_OK);
  EXPECT_THAT(kiln_last_error(), HasSubstr("toaster"));
}

TEST_P(Sessions, SayWhyThereIsNoGpu) {
  const kiln_device_list* list = nullptr;
  ok(kiln_device_list_create(GetParam() ? 1 : 0, &list));
  const bool has_gpu = list->device_count > 1;
  EXPECT_STREQ(list->devices[list->device_count - 1]->id, "cpu");
  EXPECT_EQ(std::string(list->why_no_gpu).empty(), has_gpu);
  kiln_device_list_destroy(list);

  kiln_session_options options = session_options(GetParam());
  options.device = "auto";
  const Session automatic(options);
  const kiln_device* device = nullptr;
  ok(kiln_session_device(automatic.get(), &device));
  EXPECT_EQ(std::string(device->why_cpu).empty(), std::string(device->id) != "cpu");
}

}  // namespace
}  // namespace host
