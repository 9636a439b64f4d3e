#pragma once

#include <string_view>
#include <vector>

namespace kiln::shader {

// A lamp's intensities in Cycles' units, with the file's symmetries unfolded.
struct IesProfile {
  std::vector<float> bearings, tilts;           // Degrees, ascending. Tilt 0 is straight down.
  std::vector<std::vector<float>> intensities;  // By bearing, then by tilt.
};

// Reads IESNA LM-63 text. Throws an Error that says what is wrong with it.
IesProfile read_ies(std::string_view text);

}  // namespace kiln::shader
