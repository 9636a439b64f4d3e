#pragma once

#include <map>
#include <string>

#include "engine/scene/scene.h"

namespace kiln::cli {

// What a compositor needs to read a Cryptomatte. `kind` is "Object", "Material" or "Asset".
std::map<std::string, std::string> matte_metadata(const scene::Scene& scene,
                                                  const std::string& layer, std::string_view kind);

}  // namespace kiln::cli
