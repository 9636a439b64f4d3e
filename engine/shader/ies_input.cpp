#include "engine/base/error.h"
#include "engine/shader/ies_file.h"
#include "engine/shader/inputs.h"
#include "kernel/nodes/all.h"

namespace kiln::shader {

Words light_profile_of(NodeReader& node) {
  // Without a usable file Cycles shows 100 everywhere. The outer angles keep the ends out of sight.
  IesProfile profile = {{-2, -1, 361, 362}, {-2, -1, 181, 182}, {4, std::vector<float>(4, 100)}};
  const bool external = node.property("mode").text == "EXTERNAL";
  const std::string& path = node.property("filepath").text;
  try {
    if (node.has("ies")) {
      profile = read_ies(node.property("ies").text);
    } else if (external && !path.empty()) {
      node.report("its file " + path + " cannot be read");
    }
  } catch (const Error& error) {
    node.report(std::string("its IES data is unusable: ") + error.what());
  }

  std::vector<float> table;
  for (const float degrees : profile.bearings) table.push_back(degrees * (kernel::kPi / 180));
  for (const float degrees : profile.tilts) table.push_back(degrees * (kernel::kPi / 180));
  for (const auto& column : profile.intensities)
    table.insert(table.end(), column.begin(), column.end());
  table.resize((table.size() + 3) / 4 * 4);
  return join({node.table(table),
               {Word::of_bits(profile.bearings.size()), Word::of_bits(profile.tilts.size())}});
}

Words light_direction_of(NodeReader& node) {
  if (node.is_linked("Vector")) return node.input("Vector", 3);
  return node.ir().call(kernel::Opcode::object_normal,
                        node.ir().call(kernel::Opcode::point_incoming, {}));
}

}  // namespace kiln::shader
