#include "engine/shader/compile.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/shader/cutout.h"
#include "engine/shader/lowering.h"
#include "engine/shader/volume_summary.h"
#include "kernel/nodes/all.h"

namespace kiln::shader {
namespace {

struct Summary {
  bool constant = true;
  kernel::Closures closures;  // Inputs that vary count as 1.
};

Summary summarize(const std::vector<Instruction>& instructions, Effect effect) {
  Summary summary;
  for (Instruction instruction : instructions) {
    if (instruction.effects != effect) continue;
    summary.constant &= instruction.is_constant();
    for (Word& word : instruction.inputs) {
      if (!word.is_constant()) word = Word::of(1);
    }
    instruction.run(summary.closures);
  }
  return summary;
}

uint32_t sampled_sides(scene::EmissionSampling sampling, kernel::float3 estimate) {
  constexpr uint32_t kBoth = kernel::kSampledFront | kernel::kSampledBack;
  switch (sampling) {
    case scene::EmissionSampling::Auto: return largest(abs(estimate)) > 0.5f ? kBoth : 0;
    case scene::EmissionSampling::Front: return kernel::kSampledFront;
    case scene::EmissionSampling::Back: return kernel::kSampledBack;
    case scene::EmissionSampling::FrontAndBack: return kBoth;
    default: return 0;
  }
}

using kernel::Opcode;

// Those of the full variant.
uint32_t rare_flags(const Lowering& lowering) {
  const std::vector<Instruction>& instructions = lowering.ir.instructions();
  uint32_t flags = 0;
  for (const Instruction& instruction : instructions) {
    if (instruction.effects == kFills) flags |= kernel::kHasVolume;
    if (instruction.effects == kWritesAov) flags |= kernel::kWritesAovs;
    if (instruction.opcode == Opcode::ambient_occlusion || instruction.opcode == Opcode::bevel ||
        instruction.opcode == Opcode::raycast)
      flags |= kernel::kCastsRays;
    if (instruction.opcode != Opcode::subsurface_layer) continue;
    const Word normal = instruction.inputs[offsetof(kernel::SubsurfaceIn, normal) / 4];
    const bool is_plain = normal.kind == Word::Kind::Output &&
                          instructions[normal.instruction].opcode == Opcode::point_normal;
    flags |= kernel::kHasSubsurface | (is_plain ? 0U : kernel::kBentSubsurface);
  }
  if (volume_varies(instructions)) flags |= kernel::kVolumeVaries;
  if (lowering.has_only_volume && (flags & kernel::kHasVolume) != 0)
    flags |= kernel::kOnlyVolume | kernel::kSeeThrough;
  return flags;
}

bool asks_for(const Graph& graph, std::initializer_list<const char*> kinds) {
  return std::ranges::any_of(graph, [&](const Node& node) {
    return std::ranges::any_of(kinds, [&](const std::string& kind) {
      return node.used_outputs.contains("Is " + kind + " Ray");
    });
  });
}

bool has_linked_normal(const Graph& graph) {
  return std::ranges::any_of(graph, [&](const Node& node) {
    const bool is_shader =
        node.type.starts_with("ShaderNodeBsdf") || node.type == "ShaderNodeSubsurfaceScattering";
    const auto normal = node.inputs.find("Normal");
    return is_shader && normal != node.inputs.end() && normal->second.node >= 0 &&
           graph[normal->second.node].type != "ShaderNodeNewGeometry";
  });
}

kernel::Material describe(const scene::Material& material, const Graph& graph,
                          const Lowering& lowering) {
  const Ir& ir = lowering.ir;
  const Summary emission = summarize(ir.instructions(), kEmits);
  const Summary shadow = summarize(ir.instructions(), kTransmits);
  const kernel::float3 radiance =
      is_finite(emission.closures.emission) ? emission.closures.emission : kernel::float3{};
  const kernel::float3 transparency = saturate(shadow.closures.transparency);
  uint32_t flags = rare_flags(lowering);
  const std::optional<kernel::Material::Fill> fill = constant_fill(ir.instructions());
  if (!fill) flags |= kernel::kVolumeProgram;
  if (material.volume_step_rate == 0) flags &= ~kernel::kVolumeVaries;
  if (!is_zero(radiance))
    flags |= kernel::kEmissive | sampled_sides(material.emission_sampling, radiance);
  if (emission.constant || is_zero(radiance)) flags |= kernel::kConstantEmission;
  if ((flags & kernel::kConstantEmission) == 0 &&
      asks_for(graph, {"Shadow", "Diffuse", "Glossy", "Reflection", "Transmission"}))
    flags |= kernel::kTellsRaysApart;
  if (!shadow.constant || !is_zero(shadow.closures.transparency)) {
    flags |= kernel::kTransparent | (material.transparent_shadow ? kernel::kSeeThrough : 0U);
    if (!material.transparent_shadow || asks_for(graph, {"Shadow"}))
      flags |= kernel::kTellsRaysApart;
  }
  if (shadow.constant) flags |= kernel::kConstantTransparency;
  if (has_linked_normal(graph) ||
      std::ranges::count(ir.instructions(), Opcode::set_shading_normal, &Instruction::opcode) > 0)
    flags |= kernel::kBumped;
  if (material.cubic_voxels && (flags & kernel::kHasVolume) != 0) flags |= kernel::kCubicVoxels;
  if (material.bump_map_correction) flags |= kernel::kBumpCorrection;
  const std::optional<Cutout> cutout =
      (flags & kernel::kHasVolume) != 0 ? std::nullopt : find_cutout(ir);
  if (cutout) flags |= kernel::kCutout;
  const Cutout parts = cutout.value_or(Cutout{});
  return {{0, 0, 0, flags},
          {radiance, static_cast<float>(material.pass_index)},
          {transparency, 0},
          {parts.image, parts.attribute, parts.wrap},
          0,
          material.volume_step_rate,
          fill.value_or(kernel::Material::Fill{})};
}

}  // namespace

CompiledMaterial compile(const scene::Material& material, BlenderVersion version,
                         const std::set<scene::Id>& cached_images) try {
  const Graph graph = read_graph(material.graph, version);
  Lowering lowering(graph, version, cached_images);
  lowering.lower_output(material.displacement);
  const std::vector<Instruction>& instructions = lowering.ir.instructions();
  return {.surface = assemble(instructions, kScatters | kTransmits | kEmits | kWritesAov),
          .shadow = assemble(instructions, kTransmits),
          .emission = assemble(instructions, kEmits | kWritesAov),
          .volume = assemble(instructions, kFills),
          .record = describe(material, graph, lowering),
          .resources = lowering.ir.resources(),
          .unsupported = lowering.unsupported,
          .displaces = lowering.displaces,
          .working_space = from_xyz(graph)};
} catch (const Error& error) {
  throw Error(error.kind(), "Material '" + material.name + "' cannot be rendered: " + error.what());
}

CompiledMaterial compile_displacement(const scene::Material& material, BlenderVersion version,
                                      const std::set<scene::Id>& cached_images) {
  const Graph graph = read_graph(material.graph, version);
  Lowering lowering(graph, version, cached_images);
  lowering.lower_vertex_offset();
  CompiledMaterial compiled = {};
  compiled.emission = assemble(lowering.ir.instructions(), kEmits);
  compiled.resources = lowering.ir.resources();
  return compiled;
}

scene::Material default_surface(BlenderVersion version) {
  const std::string shader =
      version.has(Behaviour::PrincipledDefaultSurface)
          ? R"({"type": "ShaderNodeBsdfPrincipled", "properties": {"distribution": "MULTI_GGX"},
                "inputs": {"Base Color": {"value": 0.8}, "Roughness": {"value": 0.5}}})"
          : R"({"type": "ShaderNodeBsdfDiffuse", "inputs": {"Color": {"value": 0.8}}})";
  scene::Material material;
  material.name = "Default";
  material.graph = R"({"version": 1, "trees": [{"output": 1, "nodes": [)" + shader + R"(,
      {"type": "ShaderNodeOutputMaterial", "inputs": {"Surface": {"link": [0, "BSDF"]}}}]}]})";
  return material;
}

Needs inspect(const scene::Material& material, BlenderVersion version) {
  const CompiledMaterial compiled = compile(material, version);
  Needs needs;
  for (const auto& [kind, name, stored_as] : compiled.resources.attributes) {
    if (!stored_as.empty()) needs.attributes.push_back(stored_as);
    if (!name.empty()) {
      needs.attributes.push_back(name);
      continue;
    }
    needs.default_uv |= kind == AttributeKind::Uv || kind == AttributeKind::Tangent ||
                        kind == AttributeKind::TangentSign;
    needs.default_color |= kind == AttributeKind::Color;
    needs.generated |= kind == AttributeKind::Generated;
  }
  std::ranges::sort(needs.attributes);
  needs.attributes.erase(std::ranges::unique(needs.attributes).begin(), needs.attributes.end());
  needs.images = compiled.resources.images;
  std::erase(needs.images, scene::kNoId);
  needs.unsupported = compiled.unsupported;
  needs.varying_emission = (compiled.record.programs.flags & kernel::kConstantEmission) == 0;
  needs.surface = (compiled.record.programs.flags & kernel::kOnlyVolume) == 0;
  needs.volume = (compiled.record.programs.flags & kernel::kHasVolume) != 0;
  needs.subsurface = (compiled.record.programs.flags & kernel::kHasSubsurface) != 0;
  needs.displaces = compiled.displaces;
  return needs;
}

}  // namespace kiln::shader
