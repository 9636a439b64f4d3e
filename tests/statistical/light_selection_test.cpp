#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "engine/light/light_tree.h"
#include "kernel/light/any_light.h"
#include "tests/statistical/chi_square.h"
#include "tests/statistical/emitters.h"

namespace kiln::kernel {
namespace {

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
    view = {};
    view.emitters = emitters.data();
    view.tree = tree.data();
    view.sun_count = view.distant_count = 1;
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
  const auto check = [&](const auto& selector) {
    // The last bin is for groups that seemed to give light, but of whose members none does.
    std::vector<double> observed(emitters.size() + 1);
    std::vector<double> expected;
    for (uint32_t i = 0; i < emitters.size(); ++i)
      expected.push_back(double{selector.probability({i})} * kSamples);
    expected.push_back(kSamples - std::accumulate(expected.begin(), expected.end(), 0.0));
    for (int i = 0; i < kSamples; ++i) {
      const LightChoice choice = selector.select(random.next(), 0);
      if (choice.probability == 0) {
        ++observed.back();
        continue;
      }
      ASSERT_NEAR(choice.probability * kSamples / expected[choice.light.emitter], 1, 1e-4);
      ++observed[choice.light.emitter];
    }
    EXPECT_TRUE(counts_fit(observed, expected));
  };
  for (int round = 0; round < 5; ++round) check(LightSelector(view, any_receiver()));
  for (const float length : {0.5f, 8.0f, kLargest}) {
    const Receiver start = any_receiver();
    check(LightSelector(view, RaySegment{start.position, start.normal, 0, length, 0, 0.1f}));
  }
}

TEST_F(LightTree, EveryEmitterThatLightsAReceiverCanBeChosen) {
  for (int round = 0; round < 2000; ++round) {
    const Receiver receiver = any_receiver();
    const LightSelector selector(view, receiver);
    for (uint32_t i = 0; i < emitters.size(); ++i) {
      const EmitterSample path =
          sample_emitter(view, emitters[i], receiver.position, random.square());
      if (path.scale == 0 || (!receiver.both_sides && dot(path.direction, receiver.normal) <= 0))
        continue;
      ASSERT_GT(selector.probability({i}), 0) << "emitter " << i << " in round " << round;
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
      const EmitterSample path = hit_lamp(emitters[i], ray.position, ray.normal);
      if (path.scale == 0 || path.distance <= 0) continue;
      ++hits;
      ASSERT_TRUE(found[i]) << "lamp " << i << " in round " << round;
    }
  }
  EXPECT_GT(hits, 300);
}

// The lamps of a scene without suns, and their tree.
struct Lamps {
  std::vector<Emitter> emitters;
  std::vector<LightNode> tree;

  explicit Lamps(std::vector<Emitter> lamps) : emitters(std::move(lamps)) {
    std::vector<float> brightness;
    for (const Emitter& emitter : emitters) brightness.push_back(emitter.source.radiance.x);
    tree = light::build_light_tree(emitters, brightness, 0);
  }

  float probability(uint32_t lamp, const Receiver& receiver) const {
    LightsView view = {};
    view.emitters = emitters.data();
    view.tree = tree.data();
    return LightSelector(view, receiver).probability({lamp});
  }

  uint32_t depth_below(uint32_t node) const {
    if ((tree[node].link & kLeafBit) != 0) return 0;
    uint32_t deepest = 0;
    for (uint32_t child = tree[node].link;; ++child) {
      deepest = std::max(deepest, depth_below(child));
      if (tree[child].is_last != 0) return deepest + 1;
    }
  }
};

const Receiver kFloor = {{}, {0, 0, 1}, false};

TEST(LightSelection, ALargeLampThatFacesAwayIsNotChosenCloseBehindIt) {
  const Lamps lamps({placed(lamp(LightType::Area, 4), {0, 0.3f, 0.3f}, {2.3f, 0, 0}),
                     placed(lamp(LightType::Area, 1), {0, 0, 9}, {})});
  EXPECT_EQ(lamps.probability(0, kFloor), 0);
  EXPECT_FLOAT_EQ(lamps.probability(1, kFloor), 1);
}

TEST(LightSelection, AFewLampsAreChosenByTheLightThatEachGives) {
  std::vector<Emitter> ring;
  for (int i = 0; i < 8; ++i) {
    const float around = float(i) * kPi / 4;
    ring.push_back(placed(lamp(LightType::Area, 0.5f, false, i % 2 == 0 ? kPi : 1.5f),
                          {3 * sinf(around), -3 * cosf(around), 3},
                          {kPi / 4 + float(i % 3) * 0.25f, 0, around}));
  }
  const Lamps lamps(ring);
  std::vector<float> irradiance;
  for (const Emitter& emitter : ring) {
    const EmitterSample path = sample_area_lamp(emitter, {}, {0.5f, 0.5f});
    irradiance.push_back(emitter.source.radiance.x * path.scale * path.direction.z / path.pdf);
  }
  const float total = std::accumulate(irradiance.begin(), irradiance.end(), 0.0f);
  for (uint32_t i = 0; i < ring.size(); ++i)
    EXPECT_NEAR(lamps.probability(i, kFloor) * total / irradiance[i], 1, 0.3) << "lamp " << i;
}

TEST(LightSelection, ALopsidedTreeStaysWithinItsDepth) {
  std::vector<Emitter> row;
  for (int i = 0; i < 400; ++i)
    row.push_back(placed(lamp(LightType::Point, 0), {0, 0, 1e-9f * std::pow(1.15f, float(i))}));
  const Lamps lamps(row);
  EXPECT_EQ(lamps.depth_below(0), kMaxLightTreeDepth);
  double total = 0;
  for (uint32_t i = 0; i < row.size(); ++i) total += lamps.probability(i, kFloor);
  EXPECT_NEAR(total, 1, 1e-4);
}

}  // namespace
}  // namespace kiln::kernel
