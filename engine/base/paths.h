#pragma once

// Questions about paths, and changes to folders. On Windows the functions of std::filesystem that
// touch the disk fail for long paths and for servers' shares, so the engine calls these instead.
// None throws. A path that is made from text, or turned into text, is in UTF-8.

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace kiln {

struct FileStatus {
  enum class Kind { File, Folder, Device };  // Pipes count as devices.
  Kind kind = Kind::File;
  uint64_t bytes = 0;
  std::chrono::system_clock::time_point changed = {};
};

// Of what a link leads to. Nothing when it is missing or cannot be reached.
std::optional<FileStatus> status_of(const std::filesystem::path& path);

inline bool path_is(FileStatus::Kind kind, const std::filesystem::path& path) {
  const std::optional<FileStatus> status = status_of(path);
  return status && status->kind == kind;
}
inline bool is_file(const std::filesystem::path& path) {
  return path_is(FileStatus::Kind::File, path);
}
inline bool is_folder(const std::filesystem::path& path) {
  return path_is(FileStatus::Kind::Folder, path);
}

bool is_absolute_path(const std::filesystem::path& path);
std::filesystem::path absolute_path(const std::filesystem::path& path);
// Absolute, and with its links followed. Nothing when it is missing.
std::optional<std::filesystem::path> resolved_path(const std::filesystem::path& path);
// Also under different names, and also when neither exists yet.
bool is_same_file(const std::filesystem::path& one, const std::filesystem::path& other);

// In a form that another library can open, however long it is.
std::string path_for_library(const std::filesystem::path& path);

std::vector<std::filesystem::path> list_folder(const std::filesystem::path& folder);
// Creates the folder if need be, and tells whether files can be made in it.
bool make_writable_folder(const std::filesystem::path& folder);

bool remove_file(const std::filesystem::path& path);
bool rename_file(const std::filesystem::path& from, const std::filesystem::path& to);
bool touch_file(const std::filesystem::path& path);  // It counts as changed now.

}  // namespace kiln
