#include "engine/shader/graph.h"

#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>

#include "engine/base/error.h"

namespace kiln::shader {
namespace {

using nlohmann::json;

constexpr int kGraphVersion = 1;

[[noreturn]] void refuse(const std::string& why) { throw Error(ErrorKind::InvalidArgument, why); }

const json& member(const json& object, std::string_view key) {
  static const json kEmpty = json::object();
  const auto found = object.find(std::string(key));
  return found == object.end() ? kEmpty : *found;
}

SocketType socket_type(const json& socket, SocketType fallback) {
  static const std::map<std::string, SocketType> kTypes = {
      {"VALUE", SocketType::Value},     {"INT", SocketType::Integer},
      {"BOOLEAN", SocketType::Boolean}, {"VECTOR", SocketType::Vector},
      {"RGBA", SocketType::Color},      {"SHADER", SocketType::Shader}};
  const auto found = kTypes.find(socket.value("type", ""));
  return found == kTypes.end() ? fallback : found->second;
}

std::vector<float> numbers_in(const json& value) {
  if (value.is_boolean()) return {value.get<bool>() ? 1.0f : 0.0f};
  if (value.is_number()) return {value.get<float>()};
  return value.is_array() ? value.get<std::vector<float>>() : std::vector<float>{};
}

Source own_value(const json& socket) {
  const std::vector<float> numbers = numbers_in(member(socket, "value"));
  Source source;
  source.type = socket_type(socket, numbers.size() > 1 ? SocketType::Vector : SocketType::Value);
  if (numbers.size() == 1) source.value.fill(numbers[0]);
  if (const json& value = member(socket, "value"); value.is_number_integer())
    source.integer_rest = static_cast<float>(value.get<double>() - double{numbers[0]});
  if (numbers.size() > 1)
    std::copy_n(numbers.begin(), std::min<size_t>(numbers.size(), 3), source.value.begin());
  return source;
}

Property property_from(const json& value) {
  return {value.is_string() ? value.get<std::string>() : "", numbers_in(value),
          value.is_number_unsigned() ? value.get<scene::Id>() : scene::kNoId};
}

// One use of a tree: the material's own, or a group node's.
struct Scope {
  const json& tree;
  Scope* parent;
  const json* group_node;
  std::string prefix;
  std::map<size_t, int> nodes = {};
  std::map<size_t, std::unique_ptr<Scope>> groups = {};
};

class Flattener {
 public:
  Flattener(const json& trees, BlenderVersion version) : trees_(trees), version_(version) {}

  Graph run() {
    Scope root{.tree = trees_.at(0), .parent = nullptr, .group_node = nullptr, .prefix = ""};
    add_side_outputs(root);
    if (member(root.tree, "output").is_number()) {
      add_node(root, root.tree.at("output").get<size_t>());
    } else if (!graph_.empty() || !from_groups_.empty()) {
      append({"ShaderNodeOutputMaterial", "", {}, {}, {}});
    }
    for (const auto& [key, source] : from_groups_) graph_.back().inputs[key] = source;
    return std::move(graph_);
  }

 private:
  void add_side_outputs(Scope& scope) {
    if (++depth_ > kMaxDepth) refuse("its groups contain themselves");
    for (const json& place : member(scope.tree, "side_outputs")) {
      const auto index = place.get<size_t>();
      const json& node = scope.tree.at("nodes").at(index);
      if (node.contains("tree")) {
        add_side_outputs(enter_group(scope, index));
      } else if (node.at("type") == "ShaderNodeOutputAOV") {
        add_node(scope, index);
      } else {
        for (const auto& [key, socket] : member(node, "inputs").items()) {
          if (socket.contains("link") && !from_groups_.contains(key))
            from_groups_[key] = read_input(scope, socket);
        }
      }
    }
    --depth_;
  }

  int append(Node node) {
    if (graph_.size() >= kMaxNodes)
      refuse("it has more than " + std::to_string(kMaxNodes) + " nodes");
    graph_.push_back(std::move(node));
    return static_cast<int>(graph_.size()) - 1;
  }

  int add_node(Scope& scope, size_t index) {
    if (const auto known = scope.nodes.find(index); known != scope.nodes.end())
      return known->second;
    const json& source = scope.tree.at("nodes").at(index);
    Node node;
    node.type = source.at("type").get<std::string>();
    node.name = scope.prefix + source.value("name", node.type);
    for (const auto& [key, value] : member(source, "properties").items()) {
      node.properties[key] = property_from(value);
      if (!value.is_object()) continue;
      for (const auto& [inner, part] : value.items())
        node.properties[key + "." + inner] = property_from(part);
    }
    for (const auto& [key, socket] : member(source, "outputs").items()) {
      if (socket.contains("value"))
        node.properties["outputs." + key] = property_from(socket.at("value"));
    }
    for (const auto& [key, socket] : member(source, "inputs").items()) {
      if (member(socket, "value").is_string()) {
        node.properties[key] = property_from(socket.at("value"));
      } else {
        node.inputs[key] = read_input(scope, socket);
      }
    }
    return scope.nodes[index] = append(std::move(node));
  }

  Source read_input(Scope& scope, const json& socket) {
    const json& link = member(socket, "link");
    if (!link.is_array()) return own_value(socket);
    if (++depth_ > kMaxDepth)
      refuse("its links form a loop, or a chain of more than " + std::to_string(kMaxDepth) +
             " nodes");
    Source source = read_output(scope, link.at(0).get<size_t>(), link.at(1).get<std::string>());
    --depth_;
    return source;
  }

  // As read_input, for a socket that only passes its value on, in its own type.
  Source pass_on(Scope& scope, const json& socket) {
    Source source = read_input(scope, socket);
    return convert(source, socket_type(socket, source.type));
  }

  Source convert(const Source& source, SocketType type) {
    if (type == source.type) return source;
    if (type == SocketType::Boolean && version_.has(Behaviour::BooleanSocketsAreIntegers))
      type = SocketType::Integer;
    const int conversion = append({kConversionNode, "", {{"Value", source}}, {}, {}});
    return {.type = type, .node = conversion, .output = "Value", .unlinked = source.unlinked};
  }

  Source read_output(Scope& scope, size_t index, const std::string& output) {
    const json& node = scope.tree.at("nodes").at(index);
    const json& inputs = member(node, "inputs");
    const json& socket = member(member(node, "outputs"), output);
    const std::string type = node.at("type").get<std::string>();
    if (type == "NodeReroute") return inputs.empty() ? Source{} : pass_on(scope, inputs.front());
    if (node.value("mute", false)) {
      const Source through = pass_on(scope, member(inputs, socket.value("through", "")));
      return convert(through, socket_type(socket, through.type));
    }
    if (type == "ShaderNodeValue" || type == "ShaderNodeRGB") {
      Source constant = own_value(socket);
      constant.unlinked = false;
      return constant;
    }
    if (type == "NodeGroupInput") return read_group_input(scope, output);
    if (node.contains("tree")) return read_group_output(scope, index, output);

    const int made = add_node(scope, index);
    graph_[made].used_outputs.insert(output);
    const bool shader = output == "BSDF" || output == "Shader" || output == "Emission" ||
                        output == "Background" || output == "Volume" || output == "BSSRDF";
    const SocketType kind = socket_type(socket, shader ? SocketType::Shader : SocketType::Vector);
    return {.type = kind, .node = made, .output = output, .unlinked = false};
  }

  Source read_group_input(Scope& scope, const std::string& identifier) {
    if (scope.parent == nullptr) return {};
    const json& socket = member(member(*scope.group_node, "inputs"), identifier);
    Source source = pass_on(*scope.parent, socket);
    if (version_.has(Behaviour::GroupValueOverridesImplicitInput) && !socket.contains("link") &&
        !socket.value("hide_value", false))
      source.unlinked = false;
    return source;
  }

  Scope& enter_group(Scope& scope, size_t index) {
    const json& node = scope.tree.at("nodes").at(index);
    std::unique_ptr<Scope>& inner = scope.groups[index];
    if (!inner) {
      if (++scope_count_ > kMaxNodes)
        refuse("it has more than " + std::to_string(kMaxNodes) + " groups");
      inner = std::make_unique<Scope>(
          Scope{.tree = trees_.at(node.at("tree").get<size_t>()),
                .parent = &scope,
                .group_node = &node,
                .prefix = scope.prefix + node.value("name", "Group") + "/"});
    }
    return *inner;
  }

  Source read_group_output(Scope& scope, size_t index, const std::string& identifier) {
    Scope& inner = enter_group(scope, index);
    if (!member(inner.tree, "output").is_number()) return {};
    const json& output = inner.tree.at("nodes").at(inner.tree.at("output").get<size_t>());
    return pass_on(inner, member(member(output, "inputs"), identifier));
  }

  const json& trees_;
  BlenderVersion version_;
  Graph graph_;
  std::map<std::string, Source> from_groups_;  // What outputs inside groups receive.
  size_t depth_ = 0;
  size_t scope_count_ = 0;
};

}  // namespace

Graph read_graph(const std::string& text, BlenderVersion version) {
  if (text.empty()) return {};
  try {
    const json document = json::parse(text);
    if (document.at("version").get<int>() > kGraphVersion) refuse("it was written by a newer Kiln");
    Graph graph = Flattener(document.at("trees"), version).run();
    if (document.contains(kWorkingSpace) && !graph.empty()) {
      const Property space = property_from(document.at(kWorkingSpace));
      if (space.numbers.size() != 9) refuse("its working space is not nine numbers");
      graph.back().properties[kWorkingSpace] = space;
    }
    return graph;
  } catch (const json::exception& error) {
    refuse(std::string("its JSON is malformed: ") + error.what());
  }
}

}  // namespace kiln::shader
