#pragma once

// Divides lines on a surface into segments of the length that its dicing asks for.

#include "engine/subdivision/field.h"

namespace kiln::subdivision {

// A place between two segments. A line is halved until its parts are short and foreshortened
// evenly, and each of those is then divided evenly.
struct Mark {
  static constexpr uint8_t kEven = 255;

  float at;       // From 0 to 1 along the line.
  uint8_t depth;  // How many halvings came before the one that made it, or kEven.
};

class Ruler {
 public:
  Ruler(const Cage& cage, const Field& positions, const geometry::Dicing& dicing)
      : cage_(cage), positions_(positions), dicing_(dicing) {}

  // In order, and without the ends, which lie in one patch.
  std::vector<Mark> marks(const Site& from, const Site& to, uint32_t least_segments = 1) const;

 private:
  const Cage& cage_;
  const Field& positions_;
  const geometry::Dicing& dicing_;
};

}  // namespace kiln::subdivision
