// Scenes whose answers are known in closed form.

#include <cmath>

#include "engine/scene/matrix.h"
#include "tests/unit/render/test_scene.h"

namespace kiln {
namespace {

constexpr double kPi = std::numbers::pi;

KILN_ON_EACH_DEVICE(Transport);

// A white floor, seen only at the origin: its radiance is the irradiance over pi.
TestScene white_spot() {
  TestScene scene;
  scene.camera.left = scene.camera.bottom = -1e-3f;
  scene.camera.right = scene.camera.top = 1e-3f;
  scene.camera.clip_start = 9.9f;
  scene.settings.max_bounces = 0;
  scene.add(quad(), diffuse(1));
  return scene;
}

scene::Light lamp(scene::LightType type, float size) {
  scene::Light light;
  light.type = type;
  light.strength = {1, 1, 1};
  light.radius = light.sun_angle = light.size_x = light.size_y = size;
  light.soft_falloff = false;
  return light;
}

// The cover is the same mesh, so its triangles have the numbers of the emitter's.
TEST_P(Transport, ACoverJustBeforeAGlowingMeshShadowsIt) {
  TestScene scene = white_spot();
  const scene::Id glowing = scene.add(quad(), emission(5), {at(0, 0, 2)});
  EXPECT_GT(render(scene).mean(), 1);
  scene.add(quad(), diffuse(0), {at(0, 0, 1.995f)});
  TestScene::edit(scene.objects, scene.objects.rbegin()->first,
                  [&](scene::Object& cover) { cover.mesh = scene.objects.at(glowing)->mesh; });
  for (const bool interactive : {false, true})
    EXPECT_EQ(render(scene, {.interactive = interactive}).mean(), 0);
}

TEST_P(Transport, WhiteThingsVanishInAFurnace) {
  const std::string multiple = R"("distribution": "MULTI_GGX")";
  const std::string white = value("Color", 1) + value("Base Color", 1) + value("Roughness", 0.6f);
  for (const std::string& shader :
       {node("BsdfDiffuse", white), node("BsdfAnisotropic", white, multiple),
        node("BsdfGlass", value("Color", 1)),
        node("BsdfPrincipled", white + value("Metallic", 1), multiple),
        node("BsdfPrincipled", white + value("Alpha", 0.4f), multiple)}) {
    TestScene scene;
    scene.settings.max_bounces = scene.settings.glossy_bounces =
        scene.settings.transmission_bounces = 64;
    scene.settings.diffuse_bounces = scene.settings.transparent_bounces = 64;
    scene.set_world(1);
    scene.add(ball(), graph_of({shader}));
    EXPECT_NEAR(render(scene).mean(), 1, 0.02) << shader;
  }
}

TEST_P(Transport, BouncesInAGlowingRoomSumAsAGeometricSeries) {
  for (const uint32_t bounces : {0, 1, 3}) {
    TestScene scene;
    scene.settings.max_bounces = bounces;
    scene::Mesh room = ball();
    room.normal_domain = scene::Domain::Face;
    room.normals = {};
    scene.add(
        room,
        graph_of({node("BsdfDiffuse", value("Color", 0.5f)), node("Emission", value("Color", 1)),
                  node("AddShader", link("Shader", 0, "BSDF") + link("Shader_001", 1, "Emission"))},
                 "Shader"),
        {at(0, 0, 0, 20)});
    EXPECT_NEAR(render(scene).mean(), 2 - std::pow(0.5, bounces + 1), 0.01) << bounces;
  }
}

TEST_P(Transport, LampsGiveTheIrradianceThatTheirPowerSays) {
  const auto irradiance = [&](const scene::Light& light) {
    TestScene scene = white_spot();
    scene.add(light, at(0, 0, 2));
    return render(scene).mean() * kPi;
  };
  const double point = 1 / (4 * kPi * 4);
  EXPECT_NEAR(irradiance(lamp(scene::LightType::Point, 0)) / point, 1, 0.005);
  EXPECT_NEAR(irradiance(lamp(scene::LightType::Point, 1)) / point, 1, 0.005);
  EXPECT_NEAR(irradiance(lamp(scene::LightType::Spot, 0.1f)) / point, 1, 0.005);
  EXPECT_NEAR(irradiance(lamp(scene::LightType::Sun, 0)), 1, 0.005);
  EXPECT_NEAR(irradiance(lamp(scene::LightType::Sun, 1)), 1, 0.005);
  scene::Light disc = lamp(scene::LightType::Area, 2);
  disc.ellipse = true;
  EXPECT_NEAR(irradiance(disc) * kPi * 5, 1, 0.005);
  disc.spread = 0.3f;
  EXPECT_NEAR(irradiance(disc) * kPi, 1, 0.005);
  disc.spread = 0;
  EXPECT_NEAR(irradiance(disc) * kPi, 1, 0.005);
}

TEST_P(Transport, AMeshLightGivesTheSameHoweverItIsFound) {
  // The form factor of a square of side 2 at height 1.
  const double expected = 4 / kPi * std::atan(std::sqrt(0.5)) * std::sqrt(0.5);
  const std::string varying =
      graph_of({node("NewGeometry"),
                node("Emission", value("Color", 1) + link("Strength", 0, "Backfacing"))},
               "Emission");
  for (const std::string& graph : {emission(1), varying}) {
    for (const auto sampling : {scene::EmissionSampling::None, scene::EmissionSampling::Front,
                                scene::EmissionSampling::Auto}) {
      for (const bool instanced : {false, true}) {
        TestScene scene = white_spot();
        TestScene::edit(scene.materials, scene.add(quad(), graph, {at(0, 0, 1)}),
                        [&](scene::Material& material) { material.emission_sampling = sampling; });
        EXPECT_NEAR(render(scene, {.interactive = instanced}).mean(), expected, 0.005);
      }
    }
  }
}

// Twelve balls have too many triangles for one light tree. Each glows only on its lower half.
TEST_P(Transport, CopiesThatShareTheirEmittersGiveTheLightOfEach) {
  const std::string lower_half =
      graph_of({node("TexCoord"), node("SeparateXYZ", link("Vector", 0, "Object")),
                node("Math", link("Value", 1, "Z") + value("Value_001", 0.5f),
                     R"("operation": "LESS_THAN")"),
                node("Emission", value("Color", 1) + link("Strength", 2, "Value"))},
               "Emission");
  std::vector<scene::Matrix> ring;
  double expected = 0;
  for (int i = 0; i < 12; ++i) {
    const float around = float(i) * float(kPi) / 6, radius = 0.1f + 0.01f * float(i);
    ring.push_back(scene::compose({std::cos(around), std::sin(around), 3}, {0, 0, float(i)},
                                  {i % 2 == 0 ? radius : -radius, radius, radius}));
    expected += radius * radius / 10 * 3 / std::sqrt(10.0);
  }
  for (const std::string& graph : {emission(1), lower_half}) {
    for (const bool instanced : {false, true}) {
      TestScene scene = white_spot();
      scene.add(ball(), graph, ring);
      const Picture picture = render(scene, {.interactive = instanced});
      EXPECT_NEAR(picture.mean() / expected, 1, 0.015);
      // Scattered rays alone would miss them in many pixels.
      for (uint32_t x = 0; x < picture.width; ++x) EXPECT_GT(picture.at(x, 0), expected / 2);
    }
  }
}

TEST_P(Transport, ShadowsMultiplyUpToTheTransparentLimit) {
  TestScene scene = white_spot();
  scene.add(lamp(scene::LightType::Sun, 0), at(0, 0, 0));
  scene.add(quad(), graph_of({node("BsdfTransparent", value("Color", 0.5f))}),
            {at(0.01f, 0, 1), at(0.01f, 0, 2)});  // A ray through a diagonal counts twice.
  scene.add(
      quad(),
      graph_of({node("LightPath"), node("BsdfTransparent", link("Color", 0, "Is Shadow Ray"))}),
      {at(0.01f, 0, 3)});
  scene.settings.transparent_bounces = 3;
  EXPECT_NEAR(render(scene).mean() * kPi, 0.25, 1e-4);
  scene.settings.transparent_bounces = 2;
  EXPECT_EQ(render(scene).mean(), 0);
}

TEST_P(Transport, FacesThatOverlapExactlyShadowEachOtherAsInCycles) {
  TestScene scene;
  scene.set_world(1);
  scene.add(quad(), diffuse(0.5f), {at(0, 0, 1, 2)});
  EXPECT_NEAR(render(scene).mean(), 0.5, 1e-4);
  scene.settings.max_bounces = 0;
  scene.add(quad(), diffuse(0.5f), {at(0, 0, 1, 2)});
  EXPECT_LT(render(scene).mean(), 0.005);
}

TEST_P(Transport, CutOutsLookAndCountTheSameWithoutTheirShortcut) {
  scene::Image image;
  image.width = image.height = 4;
  std::vector<uint8_t> texels(64, 255);
  for (size_t i = 0; i < 16; ++i) texels[i * 4 + 3] = i % 4 < 3 ? 0 : 255;
  image.bytes = texels;
  scene::Mesh leaf = quad();
  leaf.attributes = {
      {"UV", scene::AttributeRole::DefaultUv, scene::Domain::Corner, 2, {0, 0, 1, 0, 1, 1, 0, 1}}};
  const auto mean = [&](const std::string& alpha_source, uint32_t limit) {
    TestScene scene;
    scene.settings.samples = 256;
    scene.settings.transparent_bounces = limit;
    scene.images[9] = std::make_shared<const scene::Image>(image);
    scene.set_world(0.5f);
    scene.add(lamp(scene::LightType::Sun, 0.5f), at(0, 0, 0));
    scene.add(quad(), diffuse(0.8f));
    scene.add(
        leaf,
        graph_of({node("TexImage", "", R"("image": 9)"), node("Math", link("Value", 0, "Alpha")),
                  node("BsdfPrincipled", value("Base Color", 0.3f) + alpha_source)}),
        {at(0, 0, 1), at(0.1f, 0, 1.2f), at(-0.1f, 0, 1.4f)});
    return render(scene).mean();
  };
  for (const uint32_t limit : {2, 3, 4, 6, 32}) {
    EXPECT_NEAR(mean(link("Alpha", 0, "Alpha"), limit), mean(link("Alpha", 1, "Value"), limit),
                0.002)
        << limit;
  }
}

TEST_P(Transport, TheClampLimitsEachContribution) {
  TestScene scene;
  scene.set_world(50);
  scene.settings.clamp_direct = 2;
  scene.settings.exposure = 0.25f;
  EXPECT_NEAR(render(scene).mean(), 0.5, 1e-5);
}

TEST_P(Transport, WithoutCyclesLightTreeAClampedLampIsWorthItsShareOfTheLamps) {
  TestScene scene = white_spot();
  scene::Light sun = lamp(scene::LightType::Sun, 0);
  sun.strength = {1e-4f, 1e-4f, 1e-4f};
  scene.add(sun, at(0, 0, 0));
  sun.strength = {1000, 1000, 1000};
  scene.add(sun, at(0, 0, 0));
  scene.settings.clamp_direct = 2;
  EXPECT_NEAR(render(scene).mean(), 2, 0.01);
  scene.settings.light_tree = false;
  EXPECT_NEAR(render(scene).mean(), 1, 0.01);
}

TEST_P(Transport, ALampsObjectCoordinatesFollowTheBlenderVersion) {
  TestScene scene = white_spot();
  scene::Light light = lamp(scene::LightType::Point, 0);
  light.material = scene.add_material(
      graph_of({node("TexCoord"), node("Emission", link("Color", 0, "Object"))}, "Emission"));
  scene.add(light, at(0, 0, 2));
  EXPECT_NEAR(render(scene).mean(2), 0, 1e-6);
  scene.settings.blender_version = 403;
  EXPECT_NEAR(render(scene).mean(2) * kPi * kPi * 8, 1, 0.005);
}

TEST_P(Transport, ATransparentFilmKeepsOnlyWhatCoversIt) {
  TestScene scene;
  scene.set_world(1);
  scene.settings.transparent_film = true;
  scene.add(quad(), emission(2), {at(1, 0, 0)});
  const Picture picture = render(scene);
  EXPECT_NEAR(picture.mean(3), 0.5, 1e-3);
  EXPECT_EQ(picture.at(3, 12), 0);
  EXPECT_NEAR(picture.at(20, 12), 2, 1e-5);
}

TEST_P(Transport, NothingShadowsItselfFarFromTheOriginOrAtTinyScale) {
  for (const auto& [distance, size] : {std::pair{20000.0f, 50.0f}, {0.0f, 1e-4f}}) {
    for (const bool instanced : {false, true}) {
      TestScene scene;
      scene.camera.to_world = at(distance, distance, distance + 10 * size);
      scene.camera.left = scene.camera.bottom = -(scene.camera.right = scene.camera.top = size / 2);
      scene.camera.clip_start = size;
      scene.settings.max_bounces = 0;
      scene.set_world(1);
      scene::Mesh faceted = ball();
      faceted.normal_domain = scene::Domain::Face;
      faceted.normals = {};
      scene.add(faceted, diffuse(1), {at(distance, distance, distance, size)});
      EXPECT_NEAR(render(scene, {.interactive = instanced}).mean(), 1, 0.001) << size;
    }
  }
}

}  // namespace
}  // namespace kiln
