// Light selection among copies of a mesh that share its emitters.

#include <cmath>
#include <numeric>

#include "engine/geometry/instances.h"
#include "engine/light/emitters.h"
#include "kernel/light/any_light.h"
#include "kernel/light/cycles_light_pdf.h"
#include "tests/statistical/chi_square.h"
#include "tests/statistical/emitters.h"

namespace kiln::kernel {
namespace {

constexpr uint32_t kTriangles = 40;
constexpr uint32_t kCopies = 12;
constexpr light::EmitterLimits kShareAll = {.copied = 0};

// Copies of a patch of triangles, of which every fifth is dark. Each copy is an object of its own,
// and is turned, and some are mirrored or stretched. The last is flattened, and so cannot share.
struct Copies {
  Random random{3};
  std::vector<light::EmittingObject> objects;
  std::vector<Instance> instances;
  light::Lights lights;

  explicit Copies(float crumple, bool is_two_sided = false) {
    auto mesh = std::make_shared<geometry::Primitives>();
    mesh->vertices.resize(size_t{3} * kTriangles);
    mesh->records.resize(kTriangles);
    for (uint32_t i = 0; i < kTriangles; ++i) {
      const float3 corner = random.cube() * float3{2, 1, crumple} + float3{1, 0, 0};
      mesh->vertices[size_t{3} * i] = {corner, 0};
      mesh->vertices[size_t{3} * i + 1] = {corner + float3{0.2f, 0, crumple * random.next()}, 0};
      mesh->vertices[size_t{3} * i + 2] = {corner + float3{0, 0.3f, crumple * random.next()}, 0};
      mesh->records[i].corners = {3 * i, 3 * i + 1, 3 * i + 2,
                                  PrimitiveLabel::of(PrimitiveKind::Triangle, i % 5 == 0 ? 0 : 1)};
    }
    const std::array<scene::Vec3, 4> scales = {{{1, 1, 1}, {-2, 2, 2}, {3, 0.5f, 1}, {1, -1, 4}}};
    for (uint32_t i = 0; i < kCopies; ++i) {
      const scene::Vec3 place = from_kernel(random.cube() * 8);
      const scene::Matrix to_world =
          i + 1 == kCopies ? scene::compose(place, {}, {1, 1, 0})
                           : scene::compose(place, from_kernel(random.cube() * 6), scales[i % 4]);
      instances.push_back(geometry::placed_at(to_world));
      objects.push_back(
          {.name = "Copy " + std::to_string(i),
           .visibility = scene::kAllRays,
           .light_sets = ~uint64_t{0},
           .first_instance = i,
           .transforms = std::vector{to_world},
           .instance_flags = {instances.back().surface.flags},
           .lamp = nullptr,
           .primitives = mesh,
           .slots = {{0, true, false, false, {}}, {1, true, true, is_two_sided, {2, 2, 2}}}});
    }
  }

  LightsView build(const light::EmitterLimits& limits, bool cycles_uses_tree = true) {
    light::LightSources sources = {};
    sources.objects = std::make_shared<std::vector<light::EmittingObject>>(objects);
    sources.cycles_uses_tree = cycles_uses_tree;
    sources.needs_cycles_pdf = true;
    lights = build_lights(sources, limits);
    LightsView view = {};
    view.emitters = lights.emitters.data();
    view.tree = lights.tree.data();
    view.cycles_tree = lights.cycles_tree.data();
    view.mesh_lights = lights.mesh_lights.data();
    view.triangle_emitters = lights.triangle_emitters.data();
    view.instances = instances.data();
    return view;
  }

  Receiver any_receiver() {
    return {random.cube() * 16 - splat(4), sample_cone(2, random.square()), random.next() < 0.3f};
  }
};

LightId light_number(const LightsView& view, uint32_t number) {
  return light_of_triangle(view, number / kTriangles, number % kTriangles);
}

TEST(SharedMesh, CopiesAddOneEmitterEach) {
  constexpr size_t kGlowing = kTriangles * 4 / 5;
  Copies copies(0.1f);
  copies.build({});
  EXPECT_EQ(copies.lights.emitters.size(), kCopies * kGlowing);
  copies.build(kShareAll);
  EXPECT_EQ(copies.lights.emitters.size(), 2 * kGlowing + kCopies - 1);
  EXPECT_EQ(copies.lights.warning, "");
}

TEST(SharedMesh, OnlyGlowingTrianglesThatAreNotSharedCountTowardsTheLimit) {
  constexpr size_t kNeeded = 2 * (kTriangles * 4 / 5) + kCopies - 1;
  Copies copies(0.1f);
  copies.build({.copied = 0, .total = kNeeded});
  EXPECT_EQ(copies.lights.warning, "");
  const LightsView view = copies.build({.copied = 0, .total = kNeeded - 1});
  EXPECT_TRUE(copies.lights.warning.starts_with("Object \"Copy 11\" is not sampled"));
  EXPECT_EQ(light_of_triangle(view, 11, 1).emitter, kNone);
  EXPECT_TRUE(light_of_triangle(view, 10, 1).is_shared());
}

TEST(SharedMesh, ChoicesFollowTheirProbabilities) {
  constexpr int kSamples = 100000;
  Copies copies(0.2f);
  const LightsView view = copies.build(kShareAll);
  for (int round = 0; round < 5; ++round) {
    const LightSelector selector(view, copies.any_receiver());
    std::vector<double> expected;
    for (uint32_t number = 0; number < kCopies * kTriangles; ++number) {
      const LightId light = light_number(view, number);
      expected.push_back(light.emitter == kNone ? 0
                                                : double{selector.probability(light)} * kSamples);
    }
    // The last bin is for groups that seemed to give light, but of whose members none does.
    expected.push_back(kSamples - std::accumulate(expected.begin(), expected.end(), 0.0));
    std::vector<double> observed(expected.size());
    for (int i = 0; i < kSamples; ++i) {
      const auto [light, probability] = selector.select(copies.random.next(), copies.random.next());
      if (probability == 0) {
        ++observed.back();
        continue;
      }
      const uint32_t number =
          view.emitters[light.emitter].shape.instance * kTriangles +
          view.emitters[light.is_shared() ? light.triangle : light.emitter].shape.primitive;
      ASSERT_NEAR(probability * kSamples / expected[number], 1, 1e-4);
      ++observed[number];
    }
    EXPECT_TRUE(counts_fit(observed, expected));
  }
}

TEST(SharedMesh, EveryTriangleThatLightsAReceiverCanBeChosen) {
  for (const auto& [crumple, is_two_sided] :
       {std::pair(0.0f, false), {0.01f, false}, {0.3f, false}, {0.01f, true}}) {
    Copies shared(crumple, is_two_sided), flat(crumple, is_two_sided);
    const LightsView view = shared.build(kShareAll);
    flat.build({});
    for (int round = 0; round < 500; ++round) {
      const Receiver receiver = shared.any_receiver();
      const LightSelector selector(view, receiver);
      for (const Emitter& triangle : flat.lights.emitters) {
        const EmitterSample path =
            sample_triangle_light(triangle, receiver.position, shared.random.square());
        if (path.scale == 0 || (!receiver.both_sides && dot(path.direction, receiver.normal) <= 0))
          continue;
        const Emitter::Shape& shape = triangle.shape;
        ASSERT_GT(selector.probability(light_of_triangle(view, shape.instance, shape.primitive)), 0)
            << "copy " << shape.instance << " with crumple " << crumple;
      }
    }
  }
}

TEST(SharedMesh, WithoutItsTreeCyclesWouldChooseEachTriangleByItsArea) {
  Copies shared(0), flat(0);
  const LightsView view = shared.build(kShareAll, false);
  flat.build({}, false);
  for (const Emitter& triangle : flat.lights.emitters) {
    const LightId light =
        light_of_triangle(view, triangle.shape.instance, triangle.shape.primitive);
    EXPECT_NEAR(cycles_pdf<false>(view, {}, light, 1, {}, 1) / triangle.shape.cycles_share, 1,
                1e-4);
  }
}

TEST(SharedMesh, CyclesProbabilitiesAddUpToOne) {
  Copies copies(0.2f, true);
  const LightsView view = copies.build(kShareAll);
  for (int round = 0; round < 20; ++round) {
    Receiver receiver = copies.any_receiver();
    receiver.both_sides = true;
    double total = 0;
    for (uint32_t number = 0; number < kCopies * kTriangles; ++number) {
      const LightId light = light_number(view, number);
      if (light.emitter != kNone)
        total += cycles_pdf<false>(view, {}, light, tree_probability(view, receiver, light), {}, 1);
    }
    EXPECT_NEAR(total, 1, 1e-3);
  }
}

}  // namespace
}  // namespace kiln::kernel
