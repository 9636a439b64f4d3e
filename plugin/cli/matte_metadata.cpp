#include "plugin/cli/matte_metadata.h"

#include <array>
#include <cstdio>
#include <nlohmann/json.hpp>

#include "engine/base/name_hash.h"

namespace kiln::cli {
namespace {

std::string digits_of(uint32_t hash) {
  std::array<char, 9> digits = {};
  (void)std::snprintf(digits.data(), digits.size(), "%08x", hash);
  return digits.data();
}

}  // namespace

std::map<std::string, std::string> matte_metadata(const scene::Scene& scene,
                                                  const std::string& layer, std::string_view kind) {
  nlohmann::json manifest = nlohmann::json::object();
  const auto list = [&](const std::string& name) { manifest[name] = digits_of(name_hash(name)); };
  if (kind == "Material") {
    list("default_surface");
    for (const auto& [id, material] : scene.materials) list(material->name);
  } else {
    for (const auto& [id, object] : scene.objects)
      list(kind == "Asset" && !object->asset_name.empty() ? object->asset_name : object->name);
  }
  const std::string name = layer + ".Crypto" + std::string(kind);
  const std::string key = "cryptomatte/" + digits_of(murmur_hash(name)).substr(0, 7) + "/";
  return {
      {key + "name", name},
      {key + "hash", "MurmurHash3_32"},
      {key + "conversion", "uint32_to_float32"},
      {key + "manifest", manifest.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)}};
}

}  // namespace kiln::cli
