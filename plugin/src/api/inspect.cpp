// kiln_material_inspect(), which tells a host what a material reads.

#include "engine/shader/inspect.h"

#include <nlohmann/json.hpp>

#include "plugin/src/api/boundary.h"
#include "plugin/src/api/items.h"

using namespace kiln::api;

kiln_status kiln_material_inspect(const kiln_material* material, uint32_t blender_version,
                                  char** json) {
  return guarded([&] {
    char*& result = required(json, "The result");
    const kiln::shader::Needs needs = kiln::shader::inspect(item_of(material), blender_version);
    nlohmann::json unsupported = nlohmann::json::array();
    for (const auto& [node, reason] : needs.unsupported) {
      unsupported.push_back({{"node", node}, {"reason", reason}});
    }
    const nlohmann::json report = {{"attributes", needs.attributes},
                                   {"default_uv", needs.default_uv},
                                   {"default_color", needs.default_color},
                                   {"generated", needs.generated},
                                   {"images", needs.images},
                                   {"unsupported", unsupported},
                                   {"varying_emission", needs.varying_emission},
                                   {"surface", needs.surface},
                                   {"volume", needs.volume},
                                   {"subsurface", needs.subsurface},
                                   {"displaces", needs.displaces}};
    result = new_text(report.dump());
  });
}
