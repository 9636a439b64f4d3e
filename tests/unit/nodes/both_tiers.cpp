#include "tests/unit/nodes/both_tiers.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "engine/base/process.h"
#include "engine/base/shared_library.h"
#include "engine/shader/source.h"
#include "engine/tables/tables.h"
#include "kernel/shading/interpreter.h"
#include "tests/unit/base/scratch_folder.h"

namespace kiln::test {
namespace {

using kernel::Closures;
using kernel::ShadingPoint;

template <typename Block, typename Word>
std::vector<Block> aligned(const std::vector<Word>& words) {
  std::vector<Block> blocks(words.size() / 4);
  if (!blocks.empty()) std::memcpy(blocks.data(), words.data(), blocks.size() * sizeof(Block));
  return blocks;
}

struct Result {
  kernel::float3 emission;
  std::vector<float> all;  // The emission, the transparency, and each lobe's weight and normal.
};

template <typename Tier>
Result run(const shader::LinkedMaterials& linked, const Tier& tier) {
  const auto code = aligned<kernel::CodeBlock>(linked.code);
  const auto tables = aligned<kernel::float4>(linked.tables);
  const std::vector<kernel::Image> missing_images(linked.images.size());
  kernel::SceneView scene{};
  scene.code = code.data();
  scene.node_tables = tables.data();
  scene.materials = linked.materials.data();
  scene.images = missing_images.data();
  const kernel::Property no_property = {};
  const kernel::float4 no_value = {};
  scene.properties = &no_property;
  scene.property_values = &no_value;
  scene.energy = &energy_tables();
  scene.sobol = &sobol_table();
  // The camera is at (0, 0, 5), and looks down with +X to its right.
  scene.camera.to_world = {{{1, 0, 0}, 0}, {{0, 1, 0}, 0}, {{0, 0, 1}, 5}};
  scene.camera.to_camera = {{{1, 0, 0}, 0}, {{0, 1, 0}, 0}, {{0, 0, 1}, -5}};
  const ShadingPoint point = {scene,         {3, 0, 1},     {}, {}, {}, 0,    0, 2, 0,
                              kernel::kNone, kernel::kNone, 0,  0,  {}, false};
  kernel::Lobe lobes[kernel::kMaxLobes];
  Closures closures = {lobes, kernel::kMaxLobes};
  kernel::Counters counters{};
  closures.path = {0, 0, 1, scene.energy, &counters};
  tier(linked.materials[0].programs.surface, point, closures);

  Result result = {closures.emission, {}};
  const auto add = [&](kernel::float3 a) { result.all.insert(result.all.end(), {a.x, a.y, a.z}); };
  add(closures.emission);
  add(closures.transparency);
  for (const kernel::Lobe& lobe : std::span(lobes, closures.count)) {
    add(lobe.share.weight);
    add(lobe.orientation.normal);
  }
  return result;
}

class GeneratedTier : public testing::Environment {
 public:
  struct Case {
    std::string name;
    shader::LinkedMaterials linked;
    std::vector<float> interpreted;
  };
  std::vector<Case> cases;

  void TearDown() override {
    std::vector<shader::Shape> shapes;
    const auto index_of = [&](const Case& tested) {
      return static_cast<uint32_t>(std::ranges::find(shapes, tested.linked.topologies[0]) -
                                   shapes.begin());
    };
    for (const Case& tested : cases) {
      if (index_of(tested) == shapes.size()) shapes.push_back(tested.linked.topologies[0]);
    }
    if (shapes.empty()) return;

    const ScratchFolder folder;
    std::ofstream(folder / "programs.cpp")
        << "#include \"kernel/shading/interpreter.h\"\n"
        << shader::generate_source(shapes)
        << "extern \"C\" { auto entry = &kiln::kernel::run_generated; }\n";
    const ProcessResult compiled = run_process(
        {{KILN_CXX_COMPILER, "-std=c++20", "-ffp-contract=off", "-shared", "-fPIC", "-I",
          KILN_SOURCE_FOLDER, folder / "programs.cpp", "-o", folder / "programs.so"}});
    ASSERT_TRUE(compiled.succeeded()) << compiled.output;
    void (**entry)(uint32_t, const kernel::CodeBlock*, const ShadingPoint&, Closures&) = nullptr;
    SharedLibrary(folder / "programs.so").bind(entry, "entry");

    for (const Case& tested : cases) {
      const Result generated =
          run(tested.linked, [&](uint32_t start, const ShadingPoint& point, Closures& closures) {
            (*entry)(index_of(tested), point.scene.code + start, point, closures);
          });
      EXPECT_THAT(generated.all,
                  testing::Pointwise(testing::NanSensitiveFloatEq(), tested.interpreted))
          << tested.name;
    }
  }
};

GeneratedTier* const kGeneratedTier =
    static_cast<GeneratedTier*>(testing::AddGlobalTestEnvironment(new GeneratedTier));

}  // namespace

kernel::float3 run_in_both_tiers(const std::string& name, const shader::LinkedMaterials& linked) {
  const Result result =
      run(linked, [](uint32_t start, const ShadingPoint& point, Closures& closures) {
        kernel::Counters counters{};
        run_program<kernel::ShadingVariant::Full>(start, point, closures, &counters);
      });
  kGeneratedTier->cases.push_back({name, linked, result.all});
  return result.emission;
}

}  // namespace kiln::test
