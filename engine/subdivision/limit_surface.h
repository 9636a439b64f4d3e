#pragma once

// The limit of Catmull-Clark subdivision. OpenSubdiv evaluates it.

#include <memory>

#include "engine/subdivision/field.h"

namespace kiln::subdivision {

// False in a build without OpenSubdiv.
bool has_limit_surfaces();

struct Isolation {
  // So often are the faces around creases and poles subdivided. Gregory patches stand for the rest.
  uint32_t levels;
  bool stops_at_sharp_creases;  // A regular patch can have one of these as its boundary.
};

// Its fields refer to it.
class LimitSurface {
 public:
  // `uv_maps` have a value for each of the mesh's corners. Throws where there is no such surface.
  static std::unique_ptr<LimitSurface> of(const geometry::Mesh& mesh, const Cage& cage,
                                          std::span<const Values> uv_maps, Isolation isolation);
  virtual ~LimitSurface() = default;

  virtual Field of_vertices(Values values, bool with_normals) const = 0;
  virtual Field of_uv_map(size_t index) const = 0;
};

}  // namespace kiln::subdivision
