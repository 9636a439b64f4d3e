// For a build without OpenSubdiv.

#include "engine/subdivision/limit_surface.h"

#include "engine/base/error.h"

namespace kiln::subdivision {

bool has_limit_surfaces() { return false; }

std::unique_ptr<LimitSurface> LimitSurface::of(const geometry::Mesh& /*mesh*/, const Cage& /*cage*/,
                                               std::span<const Values> /*uv_maps*/,
                                               Isolation /*isolation*/) {
  throw Error(ErrorKind::Internal, "This build has no OpenSubdiv");
}

}  // namespace kiln::subdivision
