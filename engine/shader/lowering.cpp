#include "engine/shader/lowering.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/name_hash.h"
#include "engine/shader/displacement_bump.h"
#include "engine/shader/inputs.h"
#include "kernel/nodes/all.h"

namespace kiln::shader {

using kernel::Opcode;

namespace {

constexpr size_t kMaxValues = 20 * kMaxNodes;  // Nested bumps multiply the work by three each.
constexpr size_t kIntegerWords = sizeof(kernel::Integer) / 4;

Words no_offset() { return Words(sizeof(kernel::Offset) / 4); }

bool is_scalar(SocketType type) {
  return type == SocketType::Value || type == SocketType::Integer || type == SocketType::Boolean;
}

bool passes_derivatives(const Node& node) {
  constexpr std::string_view kKinds[] = {"NewGeometry", "TexCoord",  "UVMap",   "Attribute",
                                         "VertexColor", "Tangent",   "Mapping", "VectorMath",
                                         "SeparateXYZ", "CombineXYZ"};
  if (node.type == kConversionNode || node.type == "FunctionNodeGetVectorComponent") return true;
  return std::ranges::any_of(
      kKinds, [&](std::string_view kind) { return node.type == "ShaderNode" + std::string(kind); });
}

bool has_binding(const Node& node) {
  return std::ranges::any_of(bindings(),
                             [&](const Binding& row) { return row.node_type == node.type; });
}

std::string why_no_row(const Node& node, const std::string& output) {
  if (!has_binding(node)) return node.type + " is not supported yet";
  return "its output '" + output + "' is not supported yet in this mode";
}

}  // namespace

void Call::set(size_t byte_offset, size_t bytes, const Words& words) {
  if (words.size() * 4 != bytes)
    throw Error(ErrorKind::Internal, "A node's input has the wrong size");
  inputs.resize(std::max(inputs.size(), (byte_offset + bytes) / 4));
  std::ranges::copy(words, &inputs[byte_offset / 4]);
}

void Lowering::report(const Node& node, const std::string& reason) {
  const auto same = [&](const Unsupported& known) {
    return known.node == node.name && known.reason == reason;
  };
  if (std::ranges::none_of(unsupported, same)) unsupported.push_back({node.name, reason});
}

Words Lowering::read(const Source& source, size_t width, const Words& offset, bool differentiates) {
  if (source.type == SocketType::Shader) return Words(width);
  if (differentiates && source.node >= 0 && !passes_derivatives(graph_[source.node]))
    return read(source, width, no_offset());
  Words words = constant_words(source.value);
  if (source.node >= 0) {
    const auto key = std::make_tuple(source.node, source.output, offset);
    if (!values_.contains(key)) values_[key] = lower_value(source, offset, differentiates);
    if (values_.size() > kMaxValues)
      throw Error(ErrorKind::InvalidArgument, "its bumps are nested too deeply");
    words = values_[key];
  }
  if (width == kIntegerWords) {
    if (words.size() == kIntegerWords) return words;
    return {read(source, 1, offset, differentiates)[0], Word::of(source.integer_rest)};
  }
  if (words.size() < 3 || is_scalar(source.type)) return Words(width, words[0]);
  if (width == 3) return words;
  if (source.type != SocketType::Color) return ir.call(Opcode::vector_to_value, words);
  return ir.call(Opcode::color_to_value, join({words, luminances_of(graph_)}));
}

Words Lowering::lower_value(const Source& source, const Words& offset, bool differentiates) {
  const Node& node = graph_[source.node];
  NodeReader reader(*this, node, offset, differentiates);
  if (node.type == kConversionNode) {
    const Words value = reader.input("Value", is_scalar(source.type) ? 1 : 3);
    return source.type == SocketType::Integer ? ir.call(Opcode::value_to_integer, value) : value;
  }
  if (version_.has(Behaviour::BumpSeesIncomingTurn) && source.output == "Incoming" &&
      offset != no_offset() && !differentiates)
    report(node, "a bump of its output 'Incoming' is flat");
  for (const Binding& row : bindings()) {
    if (row.node_type != node.type) continue;
    const auto output = std::ranges::find_if(row.outputs, [&](const Binding::Output& offered) {
      const std::string_view id = offered.id;
      return id.ends_with('*') ? source.output.starts_with(id.substr(0, id.size() - 1))
                               : source.output == id;
    });
    Call call = {{}, {}, false, &source};
    if (output == row.outputs.end() || !row.fill(reader, call)) continue;
    if (!row.opcode) return call.inputs;
    return slice(ir.call(*row.opcode, call.inputs), output->first_word, output->words);
  }
  report(node, why_no_row(node, source.output));
  return Words(1);
}

void Lowering::lower_layers(const Node& node, Word weight, bool in_volume) {
  NodeReader reader(*this, node, no_offset());
  Words below(3, weight);
  bool found = false;
  for (const Binding& row : bindings()) {
    Call call = {below, {}, false};
    if (row.node_type != node.type || row.effects == 0 || !row.fill(reader, call)) continue;
    found = true;
    const bool glows = node.type == "ShaderNodeEmission";
    if (in_volume != (row.effects == kFills) && !glows) continue;
    const Words outputs =
        ir.call(row.opcode.value(), call.inputs, in_volume ? kFills : row.effects, weight);
    if (row.opcode == Opcode::portal_bsdf) portal_ = &node;
    if (row.covers) below = outputs;
    if (call.is_last_layer) break;
  }
  if (!found) report(node, why_no_row(node, *node.used_outputs.begin()));
}

// Weights flow from the output through mix and add nodes, and add up where branches meet again, so
// each shader node is evaluated once.
void Lowering::lower_shaders(const Source& root, bool in_volume) {
  std::map<int, Word> weights;
  const auto send = [&](const Source& target, Word weight) {
    if (weight.equals(0) || (target.unlinked && target.node < 0)) return;
    if (target.type != SocketType::Shader) {
      const Words color = read(target, 3, no_offset());
      ir.call(Opcode::emission, join({Words(3, weight), color, {Word::of(1)}}),
              in_volume ? kFills : kEmits, weight);
    } else if (const auto [known, is_new] = weights.try_emplace(target.node, weight); !is_new) {
      known->second = ir.call(Opcode::add_weights, {known->second, weight})[0];
    }
  };

  send(root, Word::of(1));
  while (!weights.empty()) {
    const auto [index, weight] = *weights.rbegin();
    weights.erase(index);
    const Node& node = graph_[index];
    const auto send_to = [&](const char* id, Word share) {
      if (const auto input = node.inputs.find(id); input != node.inputs.end())
        send(input->second, share);
    };
    if (node.type == "ShaderNodeMixShader") {
      const Words factor = NodeReader(*this, node, no_offset()).input("Fac", 1);
      const Words shares = ir.call(Opcode::mix_weights, {weight, factor[0]});
      send_to("Shader", shares[0]);
      send_to("Shader_001", shares[1]);
    } else if (node.type == "ShaderNodeAddShader" || node.type == kConversionNode) {
      for (const char* id : {"Shader", "Shader_001", "Value"}) send_to(id, weight);
    } else {
      lower_layers(node, weight, in_volume);
    }
  }
}

void Lowering::lower_vertex_offset() {
  const Words offset = NodeReader(*this, graph_.back(), no_offset()).input("Displacement", 3);
  ir.call(Opcode::emission, join({Words(3, Word::of(1)), offset, {Word::of(1)}}), kEmits);
}

void Lowering::lower_displacement(NodeReader& output, scene::DisplacementMethod method) {
  displaces = method != scene::DisplacementMethod::Bump;
  if (method == scene::DisplacementMethod::Displacement) {
    output.input("Displacement", 3);  // Only to learn what it reads.
    return;
  }
  displaced_normal_ = displaces ? bump_of_displaced_surface(output) : bump_of_displacement(output);
  ir.call(Opcode::set_shading_normal, displaced_normal_, kScatters);
  values_.clear();  // They saw the normal as it was before.
}

void Lowering::lower_aovs() {
  for (const Node& node : graph_) {
    if (node.type != "ShaderNodeOutputAOV") continue;
    NodeReader reader(*this, node, no_offset());
    const Word name = {Word::Kind::Constant, name_hash(reader.property("aov_name").text), 0};
    ir.call(Opcode::write_aov, join({reader.input("Color", 3), reader.input("Value", 1), {name}}),
            kWritesAov, ir.call(Opcode::aovs_wanted, {})[0]);
  }
}

void Lowering::lower_output(scene::DisplacementMethod displacement) {
  if (graph_.empty()) return;
  const Node& output = graph_.back();
  NodeReader reader(*this, output, no_offset());
  if (reader.is_linked("Volume")) {
    is_in_volume_ = true;
    lower_shaders(output.inputs.find("Volume")->second, true);
    is_in_volume_ = false;
    values_.clear();
  }
  if (reader.is_linked("Displacement")) lower_displacement(reader, displacement);
  if (reader.is_linked("Surface")) {
    lower_shaders(output.inputs.find("Surface")->second, false);
    if (portal_ != nullptr &&
        std::ranges::count(ir.instructions(), kTransmits, &Instruction::effects) > 0)
      report(*portal_, "where it is mixed with transparency, it does not block all shadow light");
  } else if (reader.is_linked("Volume")) {
    has_only_volume = true;
    ir.call(Opcode::transparent_bsdf, Words(6, Word::of(1)), kTransmits);
  }
  lower_aovs();
}

}  // namespace kiln::shader
