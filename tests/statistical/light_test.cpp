#include <string>
#include <vector>

#include "engine/light/sun_disc.h"
#include "engine/light/world_map.h"
#include "kernel/light/any_light.h"
#include "tests/statistical/chi_square.h"
#include "tests/statistical/emitters.h"

namespace kiln::kernel {
namespace {

const LightsView kNoWorld = {};

// The receiver is at the origin.
EmitterSample hit(const Emitter& emitter, float3 direction) {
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
        const EmitterSample path = sample_emitter(kNoWorld, emitter, {}, random.square());
        return path.scale > 0 ? std::optional(path.direction) : std::nullopt;
      },
      [&](float3 direction) {
        const EmitterSample path = hit(emitter, direction);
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
    const EmitterSample path = sample_emitter(kNoWorld, emitter, {}, random.square());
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
  const WorldMap map = {built.row_cdf.data(), built.column_cdf.data(), kWidth, kHeight, {}, 0, 0};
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

  const WorldMap map = {
      built.row_cdf.data(), built.column_cdf.data(), kWidth, kHeight, apart.sun, 0, 0};
  const auto pdf = [&](float3 direction) { return world_pdf(map, direction); };
  EXPECT_TRUE(chi_square_fits(
      [&](Random& numbers) { return sample_world(map, numbers.square()).direction; }, pdf));
  EXPECT_NEAR(integrate(pdf), 1, 0.005);
}

}  // namespace
}  // namespace kiln::kernel
