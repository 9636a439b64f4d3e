#include "engine/base/paths.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>

namespace kiln {

namespace fs = std::filesystem;

std::optional<FileStatus> status_of(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  using Kind = FileStatus::Kind;
  const Kind other = S_ISDIR(status.st_mode) ? Kind::Folder : Kind::Device;
  return FileStatus{.kind = S_ISREG(status.st_mode) ? Kind::File : other,
                    .bytes = uint64_t(status.st_size),
                    .changed = std::chrono::system_clock::from_time_t(status.st_mtim.tv_sec) +
                               std::chrono::nanoseconds(status.st_mtim.tv_nsec)};
}

bool is_absolute_path(const fs::path& path) { return path.is_absolute(); }

fs::path absolute_path(const fs::path& path) {
  std::error_code failed;
  const fs::path absolute = fs::absolute(path, failed);
  return failed ? path : absolute;
}

std::optional<fs::path> resolved_path(const fs::path& path) {
  std::error_code missing;
  fs::path resolved = fs::canonical(path, missing);
  if (missing) return std::nullopt;
  return resolved;
}

bool is_same_file(const fs::path& one, const fs::path& other) {
  std::error_code failed;
  if (fs::equivalent(one, other, failed)) return true;
  const fs::path first = fs::weakly_canonical(absolute_path(one), failed);
  return !failed && first == fs::weakly_canonical(absolute_path(other), failed);
}

std::string path_for_library(const fs::path& path) { return path; }

std::vector<fs::path> list_folder(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code failed;
  for (fs::directory_iterator entry(folder, failed); !failed && entry != end(entry);
       entry.increment(failed)) {
    paths.push_back(entry->path());
  }
  return paths;
}

bool make_writable_folder(const fs::path& folder) {
  std::error_code failed;
  fs::create_directories(folder, failed);
  return !failed && faccessat(AT_FDCWD, folder.c_str(), W_OK | X_OK, AT_EACCESS) == 0;
}

bool remove_file(const fs::path& path) { return unlink(path.c_str()) == 0; }

bool rename_file(const fs::path& from, const fs::path& to) {
  return std::rename(from.c_str(), to.c_str()) == 0;
}

bool touch_file(const fs::path& path) { return utimensat(AT_FDCWD, path.c_str(), nullptr, 0) == 0; }

}  // namespace kiln
