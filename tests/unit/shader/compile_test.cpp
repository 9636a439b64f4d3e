#include "engine/shader/compile.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "engine/base/error.h"
#include "engine/shader/link.h"
#include "kernel/shading/interpreter.h"

namespace kiln::shader {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::ThrowsMessage;

json from(int node, const char* output) { return {{"link", {node, output}}}; }
json constant(const json& value) { return {{"value", value}}; }
json node(const std::string& type, const json& inputs = json::object(),
          const json& more = json::object()) {
  json made = {{"type", "ShaderNode" + type}, {"inputs", inputs}};
  made.update(more);
  return made;
}

// The output node is added, reading the last node's `output`.
scene::Material material(json nodes, const char* output, const json& groups = json::array()) {
  nodes.push_back(node("OutputMaterial", {{"Surface", from(int(nodes.size()) - 1, output)}}));
  json trees = {{{"output", nodes.size() - 1}, {"nodes", nodes}}};
  trees.insert(trees.end(), groups.begin(), groups.end());
  scene::Material made;
  made.name = "Paint";
  made.graph = json{{"version", 1}, {"trees", trees}}.dump();
  return made;
}

// Runs the surface program in the world's direction (x, 0, 0).
kernel::float3 emitted(const scene::Material& source, float x = 0) {
  const CompiledMaterial compiled = compile(source, 503);
  const LinkedMaterials linked = link(std::array{&compiled});
  kernel::SceneView view = {};
  view.code = reinterpret_cast<const kernel::CodeBlock*>(linked.code.data());
  const kernel::ShadingPoint point = {view, {x, 0, 0}, {0, 0, 1}, {0, 0, 1},     {0, 0, 1},     0,
                                      0,    1,         0,         kernel::kNone, kernel::kNone, 0,
                                      0,    {},        false};
  kernel::Closures closures;
  kernel::Counters counters = {};
  run_program<kernel::ShadingVariant::Full>(linked.materials[0].programs.surface, point, closures,
                                            &counters);
  return closures.emission;
}

json glow(float strength) {
  return node("Emission", {{"Color", constant(1)}, {"Strength", constant(strength)}});
}

TEST(Compile, ConstantsFoldIntoTheMaterial) {
  const json nodes = {
      node("Math", {{"Value", constant(2)}, {"Value_001", constant(3)}},
           {{"properties", {{"operation", "MULTIPLY"}}}}),
      node("Emission", {{"Color", constant({1, 0.5, 0})}, {"Strength", from(0, "Value")}})};
  const kernel::Material record = compile(material(nodes, "Emission"), 503).record;
  EXPECT_TRUE(record.programs.flags & kernel::kConstantEmission);
  EXPECT_EQ(record.emission.radiance.y, 3);
}

TEST(Compile, WeightsAddUpWhereBranchesMeetAgain) {
  json nodes = {node("NewGeometry"), glow(2)};
  for (int i = 1; i < 60; ++i) {
    const json both = from(i, i == 1 ? "Emission" : "Shader");
    nodes.push_back(
        node("MixShader", {{"Fac", from(0, "Position")}, {"Shader", both}, {"Shader_001", both}}));
  }
  EXPECT_NEAR(emitted(material(nodes, "Shader"), 0.9f).x, 2, 1e-4);
}

TEST(Compile, ASkippedBranchLeavesTheOtherRight) {
  const json nodes = {node("NewGeometry"), node("Emission", {{"Color", from(0, "Incoming")}}),
                      node("Emission", {{"Color", from(0, "Position")}}),
                      node("MixShader", {{"Fac", from(0, "Position")},
                                         {"Shader", from(1, "Emission")},
                                         {"Shader_001", from(2, "Emission")}})};
  const scene::Material mixed = material(nodes, "Shader");
  EXPECT_EQ(emitted(mixed, -1).z, 1);
  EXPECT_EQ(emitted(mixed, 6).x, 6);
  EXPECT_EQ(emitted(mixed, 6).z, 0);
  EXPECT_NEAR(emitted(mixed, 1.5f).x, 0.75, 1e-6);
}

TEST(Compile, AGroupsSocketConvertsWhatPassesThroughIt) {
  const json group = {{"output", 1},
                      {"nodes",
                       {{{"type", "NodeGroupInput"}},
                        {{"type", "NodeGroupOutput"}, {"inputs", {{"Out", from(0, "In")}}}}}}};
  json value_socket = from(0, "Color");
  value_socket["type"] = "VALUE";
  const json nodes = {node("RGB", json::object(),
                           {{"outputs", {{"Color", {{"type", "RGBA"}, {"value", {0, 1, 0, 1}}}}}}}),
                      node("Group", {{"In", value_socket}}, {{"tree", 1}}),
                      node("Emission", {{"Color", from(1, "Out")}})};
  EXPECT_NEAR(emitted(material(nodes, "Emission", json::array({group}))).x, 0.7152, 1e-4);
}

TEST(Compile, AMutedNodePassesItsInputOn) {
  const json nodes = {node("Invert", {{"Color", constant(0.25)}},
                           {{"mute", true}, {"outputs", {{"Color", {{"through", "Color"}}}}}}),
                      node("Emission", {{"Color", from(0, "Color")}})};
  EXPECT_EQ(emitted(material(nodes, "Emission")).x, 0.25);
}

TEST(Compile, ValuesDoNotChangeTheTopologyButLayersDo) {
  const auto topology = [](float roughness, float coat) {
    const json nodes = json::array({node(
        "BsdfPrincipled", {{"Roughness", constant(roughness)}, {"Coat Weight", constant(coat)}})});
    return compile(material(nodes, "BSDF"), 503).surface.shape;
  };
  EXPECT_EQ(topology(0.2f, 0.5f), topology(0.7f, 0.9f));
  EXPECT_NE(topology(0.2f, 0.5f), topology(0.2f, 0));
}

TEST(Compile, AChainOfTwoThousandNodesRuns) {
  json nodes = json::array({node("NewGeometry")});
  for (int i = 0; i < 2000; ++i) {
    nodes.push_back(node(
        "Math", {{"Value", from(i, i == 0 ? "Position" : "Value")}, {"Value_001", constant(1)}}));
  }
  EXPECT_EQ(emitted(material(nodes, "Value"), 3).x, 2001);
}

TEST(Compile, OnlyAnImagesAlphaAloneIsACutOut) {
  const auto is_cutout = [](const json& more, const char* output) {
    json nodes = {node("TexImage"), node("BsdfTransparent"), node("BsdfDiffuse"),
                  node("BsdfPrincipled", {{"Alpha", from(0, "Alpha")}})};
    if (!more.is_null()) nodes.push_back(more);
    return (compile(material(nodes, output), 503).record.programs.flags & kernel::kCutout) != 0;
  };
  const auto mix = [](const char* factor, int first, int second) {
    return node("MixShader", {{"Fac", from(0, factor)},
                              {"Shader", from(first, "BSDF")},
                              {"Shader_001", from(second, "BSDF")}});
  };
  EXPECT_TRUE(is_cutout({}, "BSDF"));
  EXPECT_TRUE(is_cutout(mix("Alpha", 1, 2), "Shader"));
  EXPECT_FALSE(is_cutout(mix("Alpha", 2, 1), "Shader"));
  EXPECT_FALSE(is_cutout(mix("Color", 1, 2), "Shader"));
  EXPECT_FALSE(is_cutout(
      node("AddShader", {{"Shader", from(3, "BSDF")}, {"Shader_001", from(1, "BSDF")}}), "Shader"));
}

TEST(Compile, BadGraphsAreRefusedByName) {
  const auto refusal = [](const char* why) {
    return ThrowsMessage<Error>(testing::AllOf(HasSubstr("Paint"), HasSubstr(why)));
  };
  EXPECT_THAT(
      [] {
        compile(material(json::array({node("Math", {{"Value", from(0, "Value")}})}), "Value"), 503);
      },
      refusal("loop"));
  EXPECT_THAT(
      [] {
        compile(material(json::array({node("Math", {{"Value", from(7, "Value")}})}), "Value"), 503);
      },
      refusal("malformed"));
  scene::Material cut = material(json::array({glow(1)}), "Emission");
  cut.graph.resize(cut.graph.size() / 2);
  EXPECT_THAT([&] { compile(cut, 503); }, refusal("malformed"));
}

TEST(Inspect, ListsOnlyWhatReachesTheOutput) {
  const json nodes = {
      node("TexImage", json::object(), {{"properties", {{"image", 4}}}}),
      node("TexImage", json::object(), {{"properties", {{"image", 5}}}}),
      node("Attribute", json::object(), {{"properties", {{"attribute_name", "wear"}}}}),
      node("BsdfPrincipled", {{"Base Color", from(1, "Color")}, {"Roughness", from(2, "Fac")}})};
  const Needs needs = inspect(material(nodes, "BSDF"), 503);
  EXPECT_THAT(needs.images, testing::ElementsAre(5));
  EXPECT_THAT(needs.attributes, testing::ElementsAre("wear"));
  EXPECT_TRUE(needs.default_uv);
  EXPECT_FALSE(needs.generated);
  EXPECT_TRUE(needs.unsupported.empty());
}

TEST(Inspect, ReportsAPortalOnlyBesideTransparency) {
  const auto reported = [](const char* other) {
    const json nodes = {
        node("BsdfRayPortal", {{"Color", constant(1)}}, {{"name", "Door"}}),
        node(other, {{"Color", constant(1)}}),
        node("AddShader", {{"Shader", from(0, "BSDF")}, {"Shader_001", from(1, "BSDF")}})};
    return inspect(material(nodes, "Shader"), 503).unsupported;
  };
  EXPECT_THAT(reported("BsdfTransparent"),
              testing::ElementsAre(testing::Field(&Unsupported::node, "Door")));
  EXPECT_TRUE(reported("BsdfDiffuse").empty());
}

TEST(Inspect, ReportsIncomingOnlyWhereCyclesBumpsIt) {
  const auto reported = [](const char* socket, uint32_t version) {
    const json nodes = {
        node("NewGeometry"), node("Bump", {{socket, from(0, "Incoming")}}),
        node("BsdfDiffuse", {{"Color", constant(1)}, {"Normal", from(1, "Normal")}})};
    return inspect(material(nodes, "BSDF"), version).unsupported.size();
  };
  EXPECT_EQ(reported("Height", 502), 1);
  EXPECT_EQ(reported("Height", 501), 0);
  EXPECT_EQ(reported("Normal", 502), 0);
}

}  // namespace
}  // namespace kiln::shader
