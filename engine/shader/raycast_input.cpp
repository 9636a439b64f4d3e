#include <string>

#include "engine/shader/inputs.h"
#include "kernel/nodes/all.h"

namespace kiln::shader {

using kernel::Opcode;

Words raycast_inputs_of(NodeReader& node) {
  return join({node.input("Position", 3, Implicit::Position),
               node.input("Direction", 3, Implicit::Normal),
               node.input("Length", 1),
               {Word::of_bits(node.number("only_local") != 0 ? 1 : 0)},
               node.offset()});
}

Words raycast_attribute_of(NodeReader& node, const Source& wanted) {
  const size_t first = wanted.output.find('_');
  const size_t last = wanted.output.find('_', first + 1);
  const std::string& name = node.property("Value" + wanted.output.substr(first, last - first)).text;
  node.ir().read_other_objects();
  const Words found = node.ir().call(
      Opcode::attribute_at_hit, join({node.ir().call(Opcode::raycast, raycast_inputs_of(node)),
                                      {node.ir().attribute(key_for_name(name, node.version()))}}));
  if (last != std::string::npos) return slice(found, 4, 1);
  return wanted.type == SocketType::Value ? slice(found, 3, 1) : slice(found, 0, 3);
}

}  // namespace kiln::shader
