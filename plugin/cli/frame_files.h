#pragma once

// Sorts the files of an animation into sequences, by the numbers in their names.

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace kiln::cli {

struct FrameFiles {
  std::string pattern;  // Such as shot_####.exr.
  std::map<int64_t, std::filesystem::path> by_number;
};

// Each of `given` is a file, a folder of OpenEXR files, or a pattern with # for the digits. Throws
// an Error when there are none, or one has no number.
std::vector<FrameFiles> find_frames(const std::vector<std::string>& given);

}  // namespace kiln::cli
