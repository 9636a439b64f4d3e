#include <string>
#include <vector>

#include "engine/geometry/kernel_types.h"
#include "engine/light/lamps.h"
#include "engine/light/light_tree.h"
#include "engine/light/sun_disc.h"
#include "engine/light/world_map.h"
#include "engine/scene/matrix.h"
#include "kernel/light/any_light.h"
#include "tests/statistical/chi_square.h"

namespace kiln::kernel {
namespace {

using scene::LightType;

const LightsView kNoWorld = {};

Emitter placed(const scene::Light& light, scene::Vec3 position,
               scene::Vec3 angles = {0.3f, -0.2f, 0.5f}) {
  const scene::Matrix to_world = scene::compose(position, angles, {1, 1, 1});
  Instance instance = {};
  instance.to_world = {to_kernel(to_world)};
  instance.to_object = {to_kernel(scene::inverse(to_world).value())};
  return light::lamp_emitter(light, instance, scene::kAllRays).value();
}

scene::Light lamp(LightType type, float size, bool variant = false, float spread = kPi) {
  scene::Light light;
  light.type = type;
  light.radius = light.sun_angle = light.size_x = size;
  light.size_y = size / 2;
  light.soft_falloff = !variant;
  light.ellipse = variant;
  light.spot_size = 1.4f;
  light.spread = spread;
  return light;
}

Emitter triangle(float3 corner, float3 u, float3 v, uint32_t sides = kEmitsFront | kEmitsBack) {
  Emitter emitter = {{EmitterKind::Triangle, sides, 0, 0}, {splat(1), 0}, {}, {}};
  emitter.shape = {corner, 0, u, 0, v, 0, normalize(cross(u, v)), 0};
  return emitter;
}

// The receiver is at the origin.
LightPath hit(const Emitter& emitter, float3 direction) {
  if (emitter.head.kind != EmitterKind::Triangle) return hit_lamp(emitter, {}, direction);
  const Emitter::Shape& shape = emitter.shape;
  const float distance = dot(shape.position, shape.axis) / dot(direction, shape.axis);
  const float3 inside = direction * distance - shape.position;
  const float3 area = cross(shape.u, shape.v);
  const float u = dot(cross(inside, shape.v), area) / dot(area, area);
  const float v = dot(cross(shape.u, inside), area) / dot(area, area);
  if (!(distance > 0 && u >= 0 && v >= 0 && u + v <= 1)) return {};
  return {direction, distance, 1, TriangleView(shape, {}).pdf(shape, distance)};
}

struct Case {
  std::string name;
  Emitter emitter;
  float cap_height;

  Cap cap() const {
    return {emitter.head.kind == EmitterKind::Sun ? -emitter.shape.axis
                                                  : normalize(emitter.shape.position),
            cap_height};
  }
};

std::vector<Case> every_light() {
  const scene::Vec3 near = {0.2f, -0.3f, 1};
  const scene::Vec3 far = {2, -3, 30};
  return {{"Disc", placed(lamp(LightType::Point, 0.5f), near), 0.15f},
          {"Sphere", placed(lamp(LightType::Point, 0.5f, true), near), 0.15f},
          {"InsideSphere", placed(lamp(LightType::Point, 2, true), near), 2},
          {"SpotDisc", placed(lamp(LightType::Spot, 0.5f), near), 0.15f},
          {"SpotSphere", placed(lamp(LightType::Spot, 0.5f, true), near), 0.15f},
          {"Sun", placed(lamp(LightType::Sun, 0.3f), near), 0.015f},
          {"Rectangle", placed(lamp(LightType::Area, 3), near), 1.2f},
          {"RectangleAside", placed(lamp(LightType::Area, 1), {2, 1, 1}), 0.1f},
          {"FarRectangle", placed(lamp(LightType::Area, 1), far), 3e-4f},
          {"Ellipse", placed(lamp(LightType::Area, 2, true), near), 0.7f},
          {"NarrowRectangle", placed(lamp(LightType::Area, 3, false, 0.8f), near), 0.6f},
          {"NarrowEllipse", placed(lamp(LightType::Area, 2, true, 0.8f), near), 0.6f},
          {"Triangle", triangle({0, 0, 1}, {1, 0.2f, -0.4f}, {-0.3f, 1, 0.1f}), 0.7f},
          {"HugeTriangle", triangle({-4, -3, 1}, {12, 0, 0}, {0, 14, -0.5f}), 2},
          {"FarTriangle", triangle({0, 0, 30}, {1, 0.2f, -0.4f}, {-0.3f, 1, 0.1f}), 8e-4f}};
}

class EveryLight : public testing::TestWithParam<Case> {};
INSTANTIATE_TEST_SUITE_P(, EveryLight, testing::ValuesIn(every_light()),
                         [](const auto& info) { return info.param.name; });

TEST_P(EveryLight, SamplesFollowThePdfThatRaysFind) {
  const Emitter& emitter = GetParam().emitter;
  EXPECT_TRUE(chi_square_fits(
      [&](Random& random) {
        const LightPath path = sample_emitter(kNoWorld, emitter, {}, random.square());
        return path.scale > 0 ? std::optional(path.direction) : std::nullopt;
      },
      [&](float3 direction) {
        const LightPath path = hit(emitter, direction);
        return path.scale > 0 ? path.pdf : 0;
      },
      GetParam().cap()));
}

TEST_P(EveryLight, SamplesGatherTheLightThatRaysFind) {
  constexpr int kSamples = 100000;
  const Emitter& emitter = GetParam().emitter;
  Random random(4);
  double total = 0;
  for (int i = 0; i < kSamples; ++i) {
    const LightPath path = sample_emitter(kNoWorld, emitter, {}, random.square());
    if (path.scale > 0) total += path.scale / path.pdf / kSamples;
  }
  EXPECT_NEAR(total / integrate([&](float3 direction) { return hit(emitter, direction).scale; },
                                GetParam().cap()),
              1, 0.01);
}

TEST(WorldMap, SamplesFollowPdfWhichCoversTheSphere) {
  constexpr uint32_t kWidth = 32;
  constexpr uint32_t kHeight = 16;
  Random random(5);
  std::vector<float> pixels(size_t{kWidth} * kHeight * 4);
  for (float& value : pixels) value = random.next() < 0.5f ? 0 : powf(random.next(), 4);
  const light::WorldDistribution built = light::build_world_distribution(pixels, kWidth, kHeight);
  const WorldMap map = {built.row_cdf.data(), built.column_cdf.data(), kWidth, kHeight, {}};
  const auto pdf = [&](float3 direction) { return world_pdf(map, direction); };
  EXPECT_TRUE(chi_square_fits(
      [&](Random& numbers) { return sample_world(map, numbers.square()).direction; }, pdf));
  EXPECT_NEAR(integrate(pdf), 1, 0.002);
}

TEST(WorldMap, ASunIsTakenOutOfTheCellsAndSampledAsACone) {
  constexpr uint32_t kWidth = 32;
  constexpr uint32_t kHeight = 16;
  std::vector<float> pixels(size_t{kWidth} * kHeight * 4, 1);
  std::fill_n(&pixels[size_t{4} * (10 * kWidth + 5)], 3, 500);
  const float before = light::build_world_distribution(pixels, kWidth, kHeight).mean_radiance;
  const float3 toward = equirectangular_to_direction({5.5f / kWidth, 10.5f / kHeight});
  const light::SeparatedSun apart = light::separate_sun(pixels, kWidth, kHeight, toward, 0.6f);
  const light::WorldDistribution built = light::build_world_distribution(pixels, kWidth, kHeight);
  EXPECT_NEAR(built.mean_radiance, 1, 0.01);
  EXPECT_NEAR(built.mean_radiance + apart.mean_radiance, before, 0.03 * before);
  EXPECT_NEAR(apart.sun.share, 1 - 1 / before, 0.02);

  const WorldMap map = {built.row_cdf.data(), built.column_cdf.data(), kWidth, kHeight, apart.sun};
  const auto pdf = [&](float3 direction) { return world_pdf(map, direction); };
  EXPECT_TRUE(chi_square_fits(
      [&](Random& numbers) { return sample_world(map, numbers.square()).direction; }, pdf));
  EXPECT_NEAR(integrate(pdf), 1, 0.005);
}

class LightTree : public testing::Test {
 protected:
  LightTree() {
    const auto somewhere = [&] { return (random.cube() - splat(0.5f)) * 10; };
    const auto vec3 = [](float3 a) { return scene::Vec3{a.x, a.y, a.z}; };
    emitters.push_back(placed(lamp(LightType::Sun, 0.2f), {}));
    emitters[0].shape.u.x = 3;
    for (int i = 0; i < 30; ++i) {
      for (const LightType type : {LightType::Point, LightType::Spot, LightType::Area}) {
        emitters.push_back(
            placed(lamp(type, 0.05f + random.next(), i % 2 == 0, i % 3 == 0 ? 1 : kPi),
                   vec3(somewhere()), vec3(somewhere())));
      }
      emitters.push_back(triangle(somewhere(), somewhere() * 0.2f, somewhere() * 0.2f,
                                  i % 2 == 0 ? kEmitsBack : kEmitsFront | kEmitsBack));
    }
    std::vector<float> brightness;
    for (const Emitter& emitter : emitters) brightness.push_back(emitter.source.radiance.x);
    tree = light::build_light_tree(emitters, brightness, 1);
    view = {emitters.data(), tree.data(), nullptr, 1, 1, 0, 0, 0, {}, nullptr, 0};
  }

  Receiver any_receiver() {
    return {(random.cube() - splat(0.5f)) * 14, sample_cone(2, random.square()),
            random.next() < 0.3f};
  }

  Random random{6};
  std::vector<Emitter> emitters;
  std::vector<LightNode> tree;
  LightsView view = {};
};

TEST_F(LightTree, ChoicesFollowTheirProbabilities) {
  constexpr int kSamples = 100000;
  for (int round = 0; round < 5; ++round) {
    const LightSelector selector(view, any_receiver());
    std::vector<double> observed(emitters.size());
    std::vector<double> expected;
    for (uint32_t i = 0; i < emitters.size(); ++i)
      expected.push_back(double{selector.probability(i)} * kSamples);
    for (int i = 0; i < kSamples; ++i) {
      const LightChoice choice = selector.select(random.next());
      ASSERT_NEAR(choice.probability * kSamples / expected[choice.emitter], 1, 1e-4);
      ++observed[choice.emitter];
    }
    EXPECT_TRUE(counts_fit(observed, expected));
  }
}

TEST_F(LightTree, EveryEmitterThatLightsAReceiverCanBeChosen) {
  for (int round = 0; round < 2000; ++round) {
    const Receiver receiver = any_receiver();
    const LightSelector selector(view, receiver);
    for (uint32_t i = 0; i < emitters.size(); ++i) {
      const LightPath path = sample_emitter(view, emitters[i], receiver.position, random.square());
      if (path.scale == 0 || (!receiver.both_sides && dot(path.direction, receiver.normal) <= 0))
        continue;
      ASSERT_GT(selector.probability(i), 0) << "emitter " << i << " in round " << round;
    }
  }
}

TEST_F(LightTree, TheSearchFindsEveryLampThatARayHits) {
  int hits = 0;
  for (int round = 0; round < 5000; ++round) {
    const Receiver ray = any_receiver();
    std::vector<bool> found(emitters.size());
    uint32_t stack[kMaxLightTreeDepth];
    LampSearch search(tree.data(), ray.position, ray.normal, kLargest);
    for (uint32_t index = search.next(stack); index != kNone; index = search.next(stack))
      found[index] = true;
    for (uint32_t i = 1; i < emitters.size(); ++i) {
      if (emitters[i].head.kind == EmitterKind::Triangle) continue;
      const LightPath path = hit_lamp(emitters[i], ray.position, ray.normal);
      if (path.scale == 0 || path.distance <= 0) continue;
      ++hits;
      ASSERT_TRUE(found[i]) << "lamp " << i << " in round " << round;
    }
  }
  EXPECT_GT(hits, 300);
}

}  // namespace
}  // namespace kiln::kernel
