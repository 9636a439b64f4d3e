#include "tests/unit/nodes/evaluate.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "tests/unit/nodes/both_tiers.h"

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

}  // namespace

Rgb Node::operator[](const std::string& output) const {
  const shader::CompiledMaterial material = compile(*this, output);
  for (const auto& found : material.unsupported) ADD_FAILURE() << type << ": " << found.reason;
  const kernel::float3 emission = run_in_both_tiers(type, shader::link(std::array{&material}));
  return {emission.x, emission.y, emission.z};
}

std::string Node::reports(const std::string& output) const {
  std::string all;
  for (const auto& found : compile(*this, output).unsupported) all += found.reason;
  return all;
}

}  // namespace kiln::test
