// What the C interface makes of wrong input, and of structs from other releases.

#include <cmath>
#include <cstring>

#include "tests/abi/host.h"

namespace host {
namespace {

using testing::HasSubstr;

auto refused(const char* words) { return FailsWith(KILN_ERROR_INVALID_ARGUMENT, words); }

TEST(Input, NullIsNamed) {
  const Scene scene;
  auto mesh = fresh(kiln_mesh_init);
  EXPECT_THAT(kiln_scene_set_mesh(nullptr, 1, &mesh), refused("The scene is NULL"));
  EXPECT_THAT(kiln_scene_set_mesh(scene.get(), 1, nullptr), refused("The mesh is NULL"));
  EXPECT_THAT(kiln_scene_set_mesh(scene.get(), 0, &mesh), refused("id must not be 0"));
  EXPECT_THAT(kiln_scene_save(scene.get(), nullptr), refused("The path is NULL"));
  EXPECT_THAT(kiln_session_render(nullptr, scene.get(), nullptr), refused("The session is NULL"));
  mesh.vertex_count = 3;
  EXPECT_THAT(kiln_scene_set_mesh(scene.get(), 1, &mesh), refused("positions is NULL"));
}

TEST(Input, PastALimitIsRefusedBeforeItIsRead) {
  const Scene scene;
  const float one = 1;
  auto mesh = fresh(kiln_mesh_init);
  mesh.positions = &one;
  mesh.vertex_count = SIZE_MAX;
  EXPECT_THAT(kiln_scene_set_mesh(scene.get(), 1, &mesh),
              refused("vertices are more than the limit"));
  auto object = fresh(kiln_object_init);
  object.transforms = &one;
  object.instance_count = SIZE_MAX / 48 + 2;
  EXPECT_THAT(kiln_scene_set_object(scene.get(), 1, &object), refused("instances are more"));
  auto image = fresh(kiln_image_init);
  image.pixels = &one;
  image.width = image.height = 100'000;
  EXPECT_THAT(kiln_scene_set_image(scene.get(), 1, &image), refused("width is 100000"));
}

TEST(Input, ThatIsRefusedChangesNothing) {
  const Scene scene;
  const uint32_t corner = 5;
  auto mesh = fresh(kiln_mesh_init);
  mesh.name = "Broken";
  mesh.corner_count = 1;
  mesh.corner_vertices = &corner;
  EXPECT_THAT(kiln_scene_set_mesh(scene.get(), kPanel, &mesh),
              refused("\"Broken\": corner_vertices[0] is 5"));
  auto camera = fresh(kiln_camera_init);
  camera.to_world[3] = NAN;
  EXPECT_THAT(kiln_scene_set_camera(scene.get(), &camera), refused("to_world is not a finite"));
  auto light = fresh(kiln_light_init);
  light.type = 9;
  EXPECT_THAT(kiln_scene_set_light(scene.get(), 1, &light), refused("type is 9"));
  EXPECT_THAT(Session(session_options(false)).render(scene.get()).left(), IsColor(1, 0, 0));
}

TEST(Input, APositionThatIsNotFiniteRendersAsNothing) {
  Scene scene;
  scene.set_panel_mesh(NAN);
  const Frame frame = Session(session_options(false)).render(scene.get());
  EXPECT_EQ(frame.error, "");
  EXPECT_THAT(frame.left(), IsColor(0, 0, 0));
}

TEST(Input, OptionsAreHeldToTheirRanges) {
  const Scene scene;
  auto session = session_options(false);
  session.stall_seconds = 0.5;
  kiln_viewport* viewport = nullptr;
  EXPECT_THAT(kiln_viewport_create(&session, &viewport),
              refused("stall_seconds is 0.5, but must be at least 1"));
  session = session_options(false);
  session.tracing = KILN_TRACING_HARDWARE + 1;
  EXPECT_THAT(kiln_viewport_create(&session, &viewport), refused("tracing is 4"));

  auto render = fresh(kiln_render_options_init);
  render.picture_interval = NAN;
  EXPECT_THAT(kiln_session_render(Session(session_options(false)).get(), scene.get(), &render),
              refused("picture_interval is not a finite number"));

  session = session_options(false);
  ok(kiln_viewport_create(&session, &viewport));
  auto options = fresh(kiln_viewport_options_init);
  options.pixel_size = 65;
  EXPECT_THAT(kiln_viewport_restart(viewport, scene.get(), &options),
              refused("pixel_size is 65, but must be at most 64"));
  auto denoising = fresh(kiln_denoising_init);
  denoising.quality = 3;
  options.pixel_size = 1;
  options.denoising = &denoising;
  EXPECT_THAT(kiln_viewport_restart(viewport, scene.get(), &options),
              refused("Denoising: quality is 3, but must be at most 2"));
  kiln_viewport_destroy(viewport);
}

TEST(Structs, MustBeInitialised) {
  const kiln_world world{};
  EXPECT_THAT(kiln_scene_set_world(Scene().get(), &world), refused("call its init function"));
}

TEST(Structs, OfAnOlderHostGetDefaultsAndAreNotOverrun) {
  const Scene scene;
  kiln_settings old;
  std::memset(&old, 0xff, sizeof old);
  kiln_settings_init(&old, offsetof(kiln_settings, samples));
  old.width = 77;
  ok(kiln_scene_set_settings(scene.get(), &old));
  ok(kiln_scene_get_settings(scene.get(), &old));
  EXPECT_EQ(old.samples, UINT32_MAX);
  auto current = fresh(kiln_settings_init);
  ok(kiln_scene_get_settings(scene.get(), &current));
  EXPECT_EQ(current.width, 77);
  EXPECT_EQ(current.samples, 128);
}

TEST(Structs, OfANewerHostWorkUnlessTheyUseWhatIsNew) {
  const Scene scene;
  struct {
    kiln_world world;
    uint64_t fog;
  } newer{.world = {}, .fog = 1};
  kiln_world_init(&newer.world, sizeof newer);
  ok(kiln_scene_set_world(scene.get(), &newer.world));
  newer.fog = 1;
  EXPECT_THAT(kiln_scene_set_world(scene.get(), &newer.world), refused("needs a newer Kiln"));
}

TEST(Materials, SayWhatTheyNeed) {
  auto material = fresh(kiln_material_init);
  material.graph = kImageGraph;
  char* json = nullptr;
  ok(kiln_material_inspect(&material, 403, &json));
  EXPECT_THAT(json, HasSubstr("\"images\":[1]"));
  EXPECT_THAT(json, HasSubstr("\"default_uv\":true"));
  kiln_text_free(json);
  material.graph = "not JSON";
  EXPECT_EQ(kiln_material_inspect(&material, 403, &json), KILN_ERROR_INVALID_ARGUMENT);
}

TEST(Doctor, ReportsOnTheDriver) {
  char* report = nullptr;
  ok(kiln_doctor(&report));
  EXPECT_THAT(report, testing::AnyOf(HasSubstr("Driver"), HasSubstr("driver")));
  kiln_text_free(report);
}

}  // namespace
}  // namespace host
