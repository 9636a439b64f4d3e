// What an edit makes again: everything that it changes, and little else.

#include <gmock/gmock.h>

#include "engine/scene/fields.h"
#include "tests/unit/render/test_scene.h"

namespace kiln {
namespace {

KILN_ON_EACH_DEVICE(Edits);

scene::Image stripes() {
  scene::Image image;
  image.width = image.height = 16;
  std::vector<float> pixels;
  for (uint32_t i = 0; i < 16 * 16; ++i) {
    const float shade = i % 4 < 2 ? 1.0f : 0.1f;
    pixels.insert(pixels.end(), {shade, shade, shade, 1});
  }
  image.floats = std::move(pixels);
  return image;
}

// An image serves a surface, a displacement and the world, so every product reads some setting.
TestScene textured_scene() {
  TestScene scene = busy_scene();
  scene.settings.samples = 2;
  scene.images[90] = std::make_shared<const scene::Image>(stripes());
  const std::string where = node("NewGeometry");
  const std::string image = node("TexImage", link("Vector", 0, "Position"), R"("image": 90)");
  scene.world.material = scene.add_material(
      graph_of({where, image, node("Background", link("Color", 1, "Color"))}, "Background"));
  const std::string graph =
      R"({"version": 1, "trees": [{"output": 5, "nodes": [)" + where + "," + image + "," +
      node("BsdfDiffuse", link("Color", 1, "Color")) + "," + node("ObjectInfo") + "," +
      node("Displacement", link("Height", 1, "Color") + link("Scale", 3, "Random")) + "," +
      node("OutputMaterial", link("Surface", 2, "BSDF") + link("Displacement", 4, "Displacement")) +
      "]}]}";
  const scene::Id object = scene.add(ball(), graph, {at(0, 0, 3, 0.4f)});
  TestScene::edit(scene.materials, scene.objects.at(object)->materials[0], [](scene::Material& m) {
    m.displacement = scene::DisplacementMethod::Displacement;
  });
  return scene;
}

// Gives a field another value within its range. Returns whether it knew how.
template <typename Value>
bool change(Value& value, const scene::Range& range = {0, scene::kAny}) {
  if constexpr (std::is_same_v<Value, bool>) {
    value = !value;
  } else if constexpr (std::is_enum_v<Value>) {
    value = Value(value == Value(0) ? 1 : 0);
  } else if constexpr (std::is_floating_point_v<Value>) {
    value = value == 0 ? 0.25f : value / 4;
  } else if constexpr (std::is_integral_v<Value>) {
    value = Value(std::clamp(value == 0 ? 4.0 : double(value / 2), range.low, range.high));
  } else {
    return false;
  }
  return true;
}

// It goes by the records' own lists, so it also covers each field that is added.
TEST_P(Edits, EveryNumberOfTheSettingsAndTheWorldReachesALiveSession) {
  const TestScene original = textured_scene();
  int changed = 0;
  const auto try_each = [&]<typename Record>(Record scene::Scene::* record) {
    scene::Fields<Record>::each([&](const char* name, auto member, auto... range) {
      TestScene edited = original;
      if (!change(member(edited.*record), range...)) return;
      if (edited.settings.time_limit > 0) return;  // Its picture depends on the clock.
      if (edited.world.material != original.world.material) edited.world.material = scene::kNoId;
      render(original, {.interactive = true, .sample_limit = 1});
      Session fresh(GetParam());
      EXPECT_TRUE(same_picture(render(edited, {.interactive = true}),
                               kiln::render(fresh, edited, {.interactive = true})))
          << name;
      ++changed;
    });
  };
  try_each(&scene::Scene::settings);
  try_each(&scene::Scene::world);
  EXPECT_GT(changed, 40);
}

TEST_P(Edits, ADisplacementFollowsItsObjectsRandomNumber) {
  TestScene scene = textured_scene();
  const Picture before = render(scene, {.interactive = true});
  TestScene::edit(scene.objects, scene.objects.rbegin()->first,
                  [](scene::Object& object) { object.random_ids = {0xF0000000}; });
  const Picture after = render(scene, {.interactive = true});
  Session fresh(GetParam());
  EXPECT_TRUE(same_picture(after, kiln::render(fresh, scene, {.interactive = true})));
  EXPECT_FALSE(same_picture(after, before));
}

TEST_P(Edits, MovingADisplacedObjectInTheViewportKeepsItsShape) {
  TestScene scene = textured_scene();
  render(scene, {.interactive = true});
  TestScene::edit(scene.objects, scene.objects.rbegin()->first,
                  [](scene::Object& object) { object.transforms = {at(0.2f, 0, 3, 0.4f)}; });
  RenderListener silent;
  std::vector<std::string> steps;
  for (const NamedTime& step :
       session->render(scene, {.interactive = true}, silent, {}).preparation)
    steps.push_back(step.name);
  EXPECT_THAT(
      steps, testing::ElementsAre("Placing instances", "Building the BVH", "Uploading attributes"));
}

// With so few samples, the object that moves gets a tree apart from the rest.
TEST_P(Edits, EachFrameOfAnAnimationIsAsItIsByItself) {
  TestScene scene = busy_scene();
  scene.settings.samples = 2;
  scene.add(ball(), diffuse(0.5f), {at(-0.5f, 0.5f, 2, 0.2f), at(0.5f, 0.5f, 2, 0.2f)});
  const scene::Id moving = scene.add(ball(), diffuse(0.8f));
  Picture before;
  for (const float x : {-0.6f, -0.2f, 0.2f, 0.6f}) {
    TestScene::edit(scene.objects, moving,
                    [&](scene::Object& object) { object.transforms = {at(x, 0, 3, 0.3f)}; });
    const Picture frame = render(scene);
    Session fresh(GetParam());
    EXPECT_TRUE(same_picture(frame, kiln::render(fresh, scene))) << x;
    EXPECT_NE(frame.pixels, before.pixels);
    before = frame;
  }
}

}  // namespace
}  // namespace kiln
