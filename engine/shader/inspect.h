#pragma once

#include <string>
#include <vector>

#include "engine/scene/items.h"
#include "kernel/data/behaviours.h"

namespace kiln::shader {

struct Unsupported {
  std::string node;  // Its name; "Group/Node" inside a group.
  std::string reason;
};

// What a material reads, so that a host exports no more than that.
struct Needs {
  std::vector<std::string> attributes;  // By name: UV maps, colours and generic attributes.
  bool default_uv = false;
  bool default_color = false;
  bool generated = false;
  std::vector<scene::Id> images;
  std::vector<Unsupported> unsupported;  // A render warns about each of them too.
  bool varying_emission = false;
  bool surface = true;  // It is more than the boundary of a volume.
  bool volume = false;
  bool subsurface = false;
  bool displaces = false;  // It moves vertices.
};

// Throws Error when the graph is malformed.
Needs inspect(const scene::Material& material, BlenderVersion version);

}  // namespace kiln::shader
