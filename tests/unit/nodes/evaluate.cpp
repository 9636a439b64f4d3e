#include "tests/unit/nodes/evaluate.h"

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "engine/shader/link.h"
#include "kernel/shading/interpreter.h"

namespace kiln::test {
namespace {

using nlohmann::json;

json members(std::string text) {
  std::ranges::replace(text, '\'', '"');
  return json::parse("{" + text + "}");
}

shader::CompiledMaterial compile(const Node& node, const std::string& output) {
  json tested = {{"type", (node.type.starts_with("Function") ? "" : "ShaderNode") + node.type},
                 {"properties", members(node.properties)}};
  const json inputs = members(node.inputs);
  // Textures ignore the value of an unlinked Vector, so each input is a link from a constant.
  json constants = {{"type", "ShaderNodeValue"}};
  for (const auto& [id, value] : inputs.items()) {
    tested["inputs"][id]["link"] = {0, id};
    constants["outputs"][id] = {{"type", value.is_array() ? "VECTOR" : "VALUE"}, {"value", value}};
  }
  json emission = {{"type", "ShaderNodeEmission"}};
  emission["inputs"]["Color"]["link"] = {1, output};
  json end = {{"type", "ShaderNodeOutputWorld"}};
  end["inputs"]["Surface"]["link"] = {2, "Emission"};

  json graph = {{"version", 1}};
  graph["trees"][0] = {{"output", 3}, {"nodes", {constants, tested, emission, end}}};
  scene::Material material;
  material.graph = graph.dump();
  return shader::compile(material, node.version);
}

template <typename Block, typename Word>
std::vector<Block> aligned(const std::vector<Word>& words) {
  std::vector<Block> blocks(words.size() / 4);
  if (!blocks.empty()) std::memcpy(blocks.data(), words.data(), blocks.size() * sizeof(Block));
  return blocks;
}

}  // namespace

Rgb Node::operator[](const std::string& output) const {
  const shader::CompiledMaterial material = compile(*this, output);
  for (const auto& found : material.unsupported) ADD_FAILURE() << type << ": " << found.reason;
  const shader::LinkedMaterials linked = shader::link(std::array{&material});
  const auto code = aligned<kernel::CodeBlock>(linked.code);
  const auto tables = aligned<kernel::float4>(linked.tables);

  kernel::SceneView scene{};
  scene.code = code.data();
  scene.node_tables = tables.data();
  // The camera is at (0, 0, 5), and looks down with +X to its right.
  scene.camera.to_world = {{{1, 0, 0}, 0}, {{0, 1, 0}, 0}, {{0, 0, 1}, 5}};
  scene.camera.to_camera = {{{1, 0, 0}, 0}, {{0, 1, 0}, 0}, {{0, 0, 1}, -5}};
  const kernel::ShadingPoint point = {scene,         {3, 0, 1},     {}, {}, {}, 0,    0, 2, 0,
                                      kernel::kNone, kernel::kNone, 0,  0,  {}, false};
  kernel::Closures closures;
  kernel::Counters counters{};
  run_program(linked.materials[0].programs.emission, point, closures, &counters);
  return {closures.emission.x, closures.emission.y, closures.emission.z};
}

std::string Node::reports(const std::string& output) const {
  std::string all;
  for (const auto& found : compile(*this, output).unsupported) all += found.reason;
  return all;
}

}  // namespace kiln::test
