#include <gmock/gmock.h>

#include <random>

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/scene/scene_file.h"
#include "tests/unit/base/scratch_folder.h"
#include "tests/unit/scene/sample_scene.h"

namespace kiln::scene {
namespace {

using testing::HasSubstr;

std::string refusal(const std::string& contents, const char* name = "a.kiln") {
  const ScratchFolder folder;
  write_file(folder / name, contents);
  try {
    load_scene(folder / name);
  } catch (const Error& error) {
    EXPECT_THAT(error.what(), HasSubstr(folder / name));
    return error.what();
  }
  return "accepted";
}

Array<std::byte> light_with(const char* field, float value) {
  Writer writer;
  writer.text("set");
  writer.text("light");
  writer.word(1);
  writer.text(field);
  writer.value(value);
  writer.text("");
  writer.text("");
  return writer.finish().at(0);
}

TEST(Edits, TurnAnySceneIntoAnyOtherAndLeaveTheRestAlone) {
  std::mt19937 random(1);
  Scene sent;
  Scene received;
  for (uint32_t round = 0; round < 200; ++round) {
    Scene next = sent;
    for (int edit = 0; edit < 3; ++edit) {
      Light light;
      light.max_bounces = round;
      put(next.lights, 1 + random() % 12, light);
      next.lights.erase(1 + random() % 12);
    }
    const Scene before = received;
    Reader reader(edits_between(sent, next));
    apply_edits(reader, received);
    ASSERT_EQ(encoded(received), encoded(next));
    for (const auto& [id, light] : next.lights) {
      if (!sent.lights.contains(id)) continue;
      EXPECT_EQ(received.lights.at(id) == before.lights.at(id), light == sent.lights.at(id));
    }
    catch_up(sent, next);
    ASSERT_EQ(sent.lights, next.lights);
  }
}

TEST(Edits, MayOmitDefaultsAndStillReplaceEveryField) {
  Scene scene = sample_scene();
  Light light;
  light.radius = -0.0f;
  put(scene.lights, 5, light);
  Image image;
  image.color_space.clear();
  put(scene.images, 6, image);
  const std::vector<std::byte> brief = edits_between({}, scene, Defaults::Omitted);
  EXPECT_LT(3 * brief.size(), encoded(scene).size());

  Scene received;
  received.settings.samples = 3;
  Reader reader(brief);
  apply_edits(reader, received);
  EXPECT_EQ(encoded(received), encoded(scene));
}

TEST(Encoding, GivesAMissingFieldItsDefault) {
  const Light light = *decode_scene(light_with("radius", 2)).lights.at(1);
  EXPECT_EQ(light.radius, 2);
  EXPECT_EQ(light.spot_blend, Light().spot_blend);
}

TEST(Encoding, RefusesWhatItDoesNotKnowOrAllow) {
  const auto says = [](const char* text) { return testing::ThrowsMessage<Error>(HasSubstr(text)); };
  EXPECT_THAT([] { decode_scene(light_with("glow", 2)); }, says("\"glow\" needs a newer Kiln"));
  EXPECT_THAT([] { decode_scene(light_with("material", 2)); }, says("has the wrong size"));
  EXPECT_THAT([] { decode_scene(light_with("radius", -1)); }, says("radius is -1"));
}

TEST(Encoding, SurvivesRandomDamage) {
  const std::vector<std::byte> intact = encoded(sample_scene());
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 5000; ++round) {
    std::vector<std::byte> bytes = intact;
    bytes[random() % bytes.size()] = static_cast<std::byte>(random());
    try {
      const std::vector<std::byte> again = encoded(decode_scene(bytes));
      EXPECT_EQ(encoded(decode_scene(again)), again);
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 1000);
}

TEST(SceneFile, KeepsSmallAndLargeItems) {
  Scene scene = sample_scene();
  std::vector<std::byte> contents(100'003);
  for (size_t i = 0; i < contents.size(); ++i) contents[i] = static_cast<std::byte>(i % 251);
  Image image;
  image.file = contents;
  put(scene.images, 1, image);
  const ScratchFolder folder;
  save_scene(scene, folder / "a.kiln");
  const Scene loaded = load_scene(folder / "a.kiln");
  EXPECT_TRUE(std::ranges::equal(loaded.images.at(1)->file, contents));
  EXPECT_EQ(encoded(loaded), encoded(scene));
}

TEST(SceneFile, OfTheFirstReleaseStillLoads) {
  EXPECT_EQ(encoded(load_scene(TEST_FOLDER "/version_1.kiln")), encoded(sample_scene()));
}

TEST(SceneFile, SaysWhatIsWrongWithIt) {
  const std::string intact = read_file(TEST_FOLDER "/version_1.kiln");
  const auto changed = [&](size_t at) { return std::string(intact).replace(at, 1, "\x09"); };
  EXPECT_THAT(refusal(""), HasSubstr("is empty"));
  EXPECT_THAT(refusal("Some other text"), HasSubstr("is not a .kiln file"));
  EXPECT_THAT(refusal("BLENDER-v403", "a.blend"), HasSubstr("is a Blender file"));
  EXPECT_THAT(refusal(intact.substr(0, 20)), HasSubstr("is cut off"));
  EXPECT_THAT(refusal(intact.substr(0, intact.size() - 5)), HasSubstr("5 bytes are missing"));
  EXPECT_THAT(refusal(changed(8)), HasSubstr("version 9, which needs a newer Kiln"));
  EXPECT_THAT(refusal(changed(500)), HasSubstr("is damaged"));
}

}  // namespace
}  // namespace kiln::scene
