#pragma once

// Turns a graph into IR, on demand from its output.

#include <optional>
#include <string_view>

#include "engine/shader/graph.h"
#include "engine/shader/inspect.h"
#include "engine/shader/ir.h"

namespace kiln::shader {

// What an unlinked socket reads instead of its value.
enum class Implicit { Generated, Uv, Position, Normal, Tangent };

class Lowering;

// One node, as a row of the node list sees it.
class NodeReader {
 public:
  NodeReader(Lowering& lowering, const Node& node, Words offset, bool differentiates = false);

  Ir& ir();
  const Graph& graph() const;
  BlenderVersion version() const;
  void report(const std::string& reason);

  // An input as a float (one word), an integer (two) or a vector, converted as Blender does.
  Words input(std::string_view id, size_t width, float fallback = 0);
  Words input(std::string_view id, size_t width, Implicit fallback);
  // The Vector input of a texture, through the node's own texture mapping.
  Words texture_vector(Implicit fallback);
  // Whether an input is this constant everywhere; true as well when the node has no such input.
  bool is_always(std::string_view id, float value);
  bool is_linked(std::string_view id) const;
  bool is_used(std::string_view output) const { return node_.used_outputs.contains(output); }

  bool has(std::string_view property) const { return node_.properties.contains(property); }
  const Property& property(std::string_view name) const;
  float number(std::string_view name, float fallback = 0) const;
  // The place of a menu's value in `items`, a list with commas. An unknown value is reported.
  uint32_t menu(std::string_view name, std::string_view items);
  Words attribute(AttributeKind kind, std::string_view name_property);
  // A Table of these entries, four floats each.
  Words table(std::vector<float> entries);

  Words implicit(Implicit which);
  Words normal();
  bool has_moved_normals() const;  // Whether true displacement has turned the mesh's own.
  // The Offset at which a bump evaluates this node.
  const Words& offset() const { return offset_; }
  NodeReader at_offset(Words offset) const { return {lowering_, node_, std::move(offset)}; }
  // The same for a derivative, which as in Cycles passes only through some kinds of node.
  NodeReader for_derivative(Words offset) const {
    return {lowering_, node_, std::move(offset), true};
  }
  bool reads_texture_cache() const;

 private:
  Lowering& lowering_;
  const Node& node_;
  Words offset_;
  bool differentiates_;
};

// One row's call, as its clauses fill it in.
struct Call {
  Words weight;
  Words inputs;
  bool is_last_layer = false;
  const Source* wanted = nullptr;  // The output, unless it is a shader.

  void set(size_t byte_offset, size_t bytes, const Words& words);
};

struct Binding {
  struct Output {
    std::string_view id;  // A final * stands for any ending.
    size_t first_word;
    size_t words;
  };
  std::string_view node_type;
  std::optional<kernel::Opcode> opcode;        // Without one, the inputs are the outputs.
  bool (*fill)(NodeReader& node, Call& call);  // False when the row does not fit.
  std::vector<Output> outputs = {};
  uint32_t effects = 0;
  bool covers = false;  // Its output is the weight of the next layer.
};

const std::vector<Binding>& bindings();

class Lowering {
 public:
  Lowering(const Graph& graph, BlenderVersion version, const std::set<scene::Id>& cached_images)
      : graph_(graph), version_(version), cached_images_(cached_images) {}

  void lower_output(scene::DisplacementMethod displacement);
  // In place of lower_output(): the displacement, as if it were emission.
  void lower_vertex_offset();

  Ir ir;
  std::vector<Unsupported> unsupported;
  bool has_only_volume = false;
  bool displaces = false;

 private:
  friend class NodeReader;

  Words read(const Source& source, size_t width, const Words& offset, bool differentiates = false);
  Words lower_value(const Source& source, const Words& offset, bool differentiates);
  void lower_displacement(NodeReader& output, scene::DisplacementMethod method);
  void lower_aovs();
  void lower_shaders(const Source& root, bool in_volume);
  void lower_layers(const Node& node, Word weight, bool in_volume);
  void report(const Node& node, const std::string& reason);

  const Graph& graph_;
  BlenderVersion version_;
  const std::set<scene::Id>& cached_images_;
  bool is_in_volume_ = false;  // Its stages cannot wait for tiles, and have no derivatives.
  Words displaced_normal_;
  const Node* portal_ = nullptr;
  std::map<std::tuple<int, std::string, Words>, Words> values_;
};

}  // namespace kiln::shader
