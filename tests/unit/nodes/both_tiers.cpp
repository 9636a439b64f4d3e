#include "tests/unit/nodes/both_tiers.h"

#include <gmock/gmock.h>

#include <cstring>

#include "engine/shader/source.h"
#include "engine/tables/tables.h"
#include "kernel/shading/interpreter.h"
#include "tests/unit/nodes/glue_machine.h"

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

}  // namespace

kernel::float3 run_in_both_tiers(const std::string& name, const shader::LinkedMaterials& linked) {
  const Result result =
      run(linked, [](uint32_t start, const ShadingPoint& point, Closures& closures) {
        kernel::Counters counters{};
        run_program<kernel::ShadingVariant::Full>(start, point, closures, &counters);
      });
  const Result generated =
      run(linked, [&](uint32_t start, const ShadingPoint& point, Closures& closures) {
        const kernel::CodeBlock* code = point.scene.code + start;
        run_glue(shader::generate_source(linked.topologies.at(topology_of(code)),
                                         kernel::ShadingVariant::Full),
                 code, point, closures);
      });
  EXPECT_THAT(generated.all, testing::Pointwise(testing::NanSensitiveFloatEq(), result.all))
      << name;
  return result.emission;
}

}  // namespace kiln::test
