#include "tests/unit/session/scenes.h"

namespace kiln {
namespace {

using testing::UnorderedElementsAre;

constexpr const char* kLightPass = R"([{"name": "DiffDir", "type": "diffuse_direct"}])";

std::vector<std::string> surface_kernels(Session& session, const scene::Scene& scene) {
  std::vector<std::string> names;
  for (const NamedTime& time : result_of(session, scene, {.time_kernels = true}).statistics.kernels)
    if (time.seconds > 0 && time.name.starts_with("shade_surface")) names.push_back(time.name);
  return names;
}

std::string checkered(float first, float second) {
  return graph_of({node("TexChecker", value("Color1", first) + value("Color2", second)),
                   node("BsdfDiffuse", link("Color", 0, "Color"))});
}

KILN_ON_EACH_DEVICE(Variants);

TEST_P(Variants, AreTheSmallestThatHoldTheMaterialsOfSurfaces) {
  for (const bool has_light_pass : {false, true}) {
    const std::string plain = has_light_pass ? "shade_surface_plain_full" : "shade_surface_plain";
    const std::string other = has_light_pass ? "shade_surface_full" : "shade_surface";
    TestScene scene;
    if (has_light_pass) scene.settings.passes = kLightPass;
    const scene::Id floor = scene.add(quad(), diffuse(0.5f));
    scene.add_material(checkered(0, 1));
    EXPECT_THAT(surface_kernels(*session, scene), UnorderedElementsAre(plain));
    scene.add(ball(), checkered(0, 1), {at(0, 0, 1, 0.3f)});
    const auto mixed = has_light_pass ? std::vector{plain, other} : std::vector{other};
    EXPECT_THAT(surface_kernels(*session, scene), testing::UnorderedElementsAreArray(mixed));
    scene.objects.erase(floor);
    EXPECT_THAT(surface_kernels(*session, scene), UnorderedElementsAre(other));
  }
}

TEST_P(Variants, GiveTheSamePasses) {
  for (const bool has_light_pass : {false, true}) {
    const auto with_ball = [&](const std::string& graph) {
      TestScene scene = busy_scene();
      if (has_light_pass) scene.settings.passes = kLightPass;
      scene.add(ball(), graph, {at(0, 0, 1, 0.3f)});
      return result_of(*session, scene);
    };
    EXPECT_TRUE(same_passes(with_ball(diffuse(0.4f)), with_ball(checkered(0.4f, 0.4f))));
  }
}

}  // namespace
}  // namespace kiln
