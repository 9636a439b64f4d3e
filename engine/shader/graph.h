#pragma once

// A material's node graph, read from JSON, with its groups expanded.

#include <array>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "engine/scene/items.h"
#include "kernel/data/behaviours.h"

namespace kiln::shader {

constexpr size_t kMaxNodes = 50000;  // After groups are expanded.
constexpr size_t kMaxDepth = 2500;   // Nodes in one chain.

enum class SocketType { Value, Integer, Boolean, Vector, Color, Shader };

// What an input receives: a node's output, or a value.
struct Source {
  SocketType type = SocketType::Value;
  int node = -1;
  std::string output;
  std::array<float, 3> value = {};  // A scalar fills all three.
  bool unlinked = true;             // A socket with an implicit input then takes that instead.
  float integer_rest = 0;           // What `value` lacks of an integer that no float can hold.
};

struct Property {
  std::string text;
  std::vector<float> numbers;
  scene::Id id = scene::kNoId;
};

// The type of the node that stands for a socket that changes a value's type on its way.
constexpr const char* kConversionNode = "Conversion";

// A property of the output node, unless the space is Rec. 709: nine numbers, from XYZ.
constexpr const char* kWorkingSpace = "from_xyz";

struct Node {
  std::string type;
  std::string name;
  std::map<std::string, Source, std::less<>> inputs;
  std::map<std::string, Property, std::less<>>
      properties;  // Nested as "outer.inner"; string sockets too.
  std::set<std::string, std::less<>> used_outputs;
};

// The nodes that reach the output or an AOV, without groups, reroutes, muted nodes and constants.
// A node comes after those it reads, and the output is last. Empty when the tree has no output.
using Graph = std::vector<Node>;

// Throws Error when the JSON is malformed, cyclic or past the limits.
Graph read_graph(const std::string& json, BlenderVersion version);

}  // namespace kiln::shader
