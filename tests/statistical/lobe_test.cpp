#include <string>
#include <vector>

#include "kernel/closure/bsdf.h"
#include "kernel/closure/energy.h"
#include "tests/statistical/lobes.h"

namespace kiln::kernel {
namespace {

constexpr float3 kUp = {0, 0, 1};
constexpr uint32_t kGlass = kReflects | kRefracts | kDielectricFresnel;

Lobe facets(uint32_t flags, float alpha_x, float alpha_y, float ior = 1) {
  return white(LobeKind::Microfacet, flags, {alpha_x, alpha_y, ior, pack_direction({1, 0.3f, 0})});
}

Lobe with(Lobe lobe, uint32_t flags, float4 color, float4 tint) {
  lobe.set(flags);
  lobe.color = color;
  lobe.tint = tint;
  return lobe;
}

std::vector<std::pair<std::string, Lobe>> rare_lobes(const Lobe& oren_nayar) {
  const Lobe glossy = facets(kReflects, 0.3f, 0.3f);
  const Lobe glass = facets(kGlass, 0.5f, 0.5f, 1.5f);
  return {
      {"Ashikhmin", white(LobeKind::Ashikhmin, kReflects, glossy.shape)},
      {"AshikhminAnisotropic", white(LobeKind::Ashikhmin, kReflects, facets(0, 0.15f, 0.6f).shape)},
      {"DiffuseToon", white(LobeKind::DiffuseToon, kReflects, {0.6f, 0.3f, 1, 0})},
      {"GlossyToon", white(LobeKind::GlossyToon, kReflects, {0.5f, 0.1f, 1, 0})},
      {"Conductor", with(glossy, kConductorFresnel, {0.2f, 0.4f, 1.4f, 0}, {3.4f, 2.3f, 1.8f, 0})},
      {"FilmedGlass", with(glass, kFilmed | kTinted, with_w(xyz(glass.color), 400), {1, 1, 1, 2})},
      {"ThinGlass", with(glossy, kFlipped, {}, {})},
      {"ThinSubsurface", with(oren_nayar, kFlipped, oren_nayar.color, {})}};
}

struct Case {
  std::string name;
  Lobe lobe;
  float3 view;
};

std::vector<Case> every_lobe() {
  std::vector<Case> cases;
  for (const int percent : {95, 30}) {
    const float3 view = view_at(float(percent) / 100);
    const auto add = [&](const std::string& name, const Lobe& lobe) {
      cases.push_back({name + std::to_string(percent), lobe, view});
    };
    add("Diffuse", white(LobeKind::Diffuse));
    add("Translucent", white(LobeKind::Translucent));
    add("Velvet", white(LobeKind::Velvet, 0, {0.6f, 0, 1, 0}));
    const SheenFit fit = fit_sheen(view.z, 0.5f);
    add("Sheen", white(LobeKind::Sheen, 0, {fit.scale, fit.shear, 1, 0}));
    Lobe rough = white(LobeKind::OrenNayar, 0, {0.8f, 0, 1, 0});
    rough.color = with_w(OrenNayar{0.8f}.repeated(splat(1), view.z), 0);
    add("OrenNayar", rough);
    Lobe metal = facets(kReflects | kMetalFresnel | kTinted, 0.3f, 0.3f);
    metal.color = {1, 0.7f, 0.3f, 0};
    metal.tint = with_w(f82_coefficient(xyz(metal.color), {1, 0.9f, 0.5f}), 0);
    add("Metal", metal);
    for (const auto& [name, lobe] : rare_lobes(rough)) add(name, lobe);
    for (const auto& [model, flag] :
         {std::pair<std::string, uint32_t>{"Ggx", 0}, {"Beckmann", kBeckmann}}) {
      add(model + "Glossy", facets(flag | kReflects, 0.2f, 0.2f));
      add(model + "Rough", facets(flag | kReflects, 1, 1));
      add(model + "Anisotropic", facets(flag | kReflects, 0.15f, 0.6f));
      add(model + "Coat", facets(flag | kReflects | kDielectricFresnel, 0.3f, 0.3f, 1.5f));
      add(model + "Refraction", facets(flag | kRefracts, 0.5f, 0.5f, 1.5f));
      add(model + "GlassEntering", facets(flag | kGlass, 0.5f, 0.5f, 1.5f));
      add(model + "GlassLeaving", facets(flag | kGlass, 0.4f, 0.4f, 1 / 1.5f));
    }
  }
  return cases;
}

// Leaves out the refractions that no facet makes; see evaluate_microfacet().
LobeValue reachable(const Lobe& lobe, float3 view, float3 direction) {
  if (lobe.kind() == LobeKind::Microfacet && lobe.has(kRefracts) && direction.z < 0) {
    float3 half = view + direction * lobe.shape.ior;
    if (half.z < 0) half = -half;
    if (dot(half, view) <= 0 || dot(half, direction) >= 0) return {};
  }
  return value_of(lobe, view, direction);
}

class EveryLobe : public testing::TestWithParam<Case> {};
INSTANTIATE_TEST_SUITE_P(, EveryLobe, testing::ValuesIn(every_lobe()),
                         [](const auto& info) { return info.param.name; });

TEST_P(EveryLobe, SamplesFollowPdf) {
  const Case& tested = GetParam();
  EXPECT_TRUE(chi_square_fits(
      [&](Random& random) { return direction_of(sample_of(tested.lobe, tested.view, random)); },
      [&](float3 direction) { return reachable(tested.lobe, tested.view, direction).pdf; }));
}

TEST_P(EveryLobe, AddsNoEnergyAndSamplingFindsAllOfIt) {
  const Case& tested = GetParam();
  const double albedo = integrate(
      [&](float3 direction) { return reachable(tested.lobe, tested.view, direction).value.x; });
  EXPECT_LE(albedo, 1.005);
  EXPECT_NEAR(sampled_albedo(tested.lobe, tested.view), albedo, 0.006);
}

TEST(ChiSquare, RejectsRoughnessThatIsOffByATwentieth) {
  const float3 view = view_at(0.7f);
  EXPECT_FALSE(chi_square_fits(
      [&](Random& random) {
        return direction_of(sample_of(facets(kReflects, 0.2f, 0.2f), view, random));
      },
      [&](float3 direction) {
        return evaluate_lobe(facets(kReflects, 0.21f, 0.21f), view, direction).pdf;
      }));
}

TEST(WhiteFurnace, CompensatedLobesLoseNothing) {
  constexpr double kTableError = 0.02;  // Of interpolating between sixteen entries.
  for (const float cosine : {0.2f, 0.6f, 1.0f}) {
    for (const float alpha : {0.0f, 0.1f, 0.45f, 1.0f}) {
      for (const Lobe& lobe : {facets(kReflects, alpha, alpha), facets(kGlass, alpha, alpha, 1.45f),
                               facets(kGlass, alpha, alpha, 1 / 1.45f)}) {
        const float3 view = view_at(cosine);
        const float factor =
            energy_compensation(energy_tables(), lobe, energy_index(lobe, view), splat(1)).x;
        EXPECT_NEAR(sampled_albedo(lobe, view) * factor, 1, kTableError)
            << cosine << " " << alpha << " " << lobe.shape.ior;
      }
    }
  }
}

TEST(WhiteFurnace, OrenNayarLosesNothing) {
  for (const Case& tested : every_lobe()) {
    if (tested.lobe.kind() != LobeKind::OrenNayar) continue;
    EXPECT_NEAR(sampled_albedo(tested.lobe, tested.view), 1, 0.005);
  }
}

TEST(Closures, LobesPastTheLimitKeepTheirExpectedWeight) {
  constexpr uint32_t kOffered = 3 * kMaxLobes;
  constexpr uint32_t kRounds = 40000;
  std::vector<double> kept(kOffered);
  for (uint32_t round = 0; round < kRounds; ++round) {
    Lobe lobes[kMaxLobes];
    Closures closures = {lobes, kMaxLobes, 0, mix_bits(round)};
    for (uint32_t i = 0; i < kOffered; ++i) {
      Lobe lobe = white(LobeKind::Diffuse);
      lobe.share = {splat(float(i % 5 + 1)), float(i % 5 + 1)};
      lobe.orientation.normal.x = float(i);
      closures.add(lobe);
    }
    for (const Lobe& lobe : lobes)
      kept[size_t(lobe.orientation.normal.x)] += lobe.share.weight.x / kRounds;
  }
  for (uint32_t i = 0; i < kOffered; ++i) EXPECT_NEAR(kept[i] / (i % 5 + 1), 1, 0.06) << i;
}

TEST(ShadingNormal, ReflectionsClearTheSurface) {
  Random random(3);
  for (int i = 0; i < 10000; ++i) {
    const float3 view = sample_cone(0.999f, random.square());
    const float3 normal = reflecting_normal(sample_cone(1, random.square()), kUp, view);
    ASSERT_GE(reflect(view, normal).z, min(0.9f * view.z, 0.01f) - 1e-4f);
  }
}

}  // namespace
}  // namespace kiln::kernel
