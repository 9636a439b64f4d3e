#pragma once

// OpenEXR files of many passes, through a module that is loaded on first use. A failure throws an
// Error of kind File, and leaves an earlier file as it was.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace kiln::exr {

struct Picture {
  uint32_t width = 0;
  uint32_t height = 0;
  std::vector<std::string> channels;
  std::map<std::string, std::string> attributes;
  // Gives interleaved pixels of `count` rows, counted from the top.
  std::function<void(uint32_t first, uint32_t count, std::span<float> pixels)> read_rows;
};

void write(const std::filesystem::path& path, const Picture& picture);

// Joins renders of different samples of one frame; see docs/farms.md. With `any_scene` it does not
// compare their digests. Returns a warning, or nothing.
std::string merge(const std::vector<std::string>& parts, bool any_scene,
                  const std::filesystem::path& output);

struct Channel {
  std::string layer, view, pass, letter;
  std::span<float> values;  // Row by row, from the top.
};

struct Frame {
  uint32_t width = 0;
  uint32_t height = 0;
  std::string camera;
  std::vector<Channel> channels;
};

// Copies a render's file with all that it holds, after `edit` has changed the channels of `passes`.
void rewrite(const std::filesystem::path& input, const std::vector<std::string>& passes,
             const std::filesystem::path& output, const std::function<void(const Frame&)>& edit);

}  // namespace kiln::exr
