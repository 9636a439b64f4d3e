#include "engine/base/shared_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <thread>

#include "engine/base/error.h"
#include "engine/base/files.h"

namespace kiln {

namespace fs = std::filesystem;

std::vector<fs::path> list_folder(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code failed;
  for (fs::directory_iterator entry(folder, failed); !failed && entry != end(entry);
       entry.increment(failed)) {
    paths.push_back(entry->path());
  }
  return paths;
}

std::optional<std::string> try_read_file(const fs::path& path) try {
  return read_file(path);
} catch (const Error&) {
  return std::nullopt;
}

bool make_writable_folder(const fs::path& folder) {
  std::error_code failed;
  fs::create_directories(folder, failed);
  return !failed && faccessat(AT_FDCWD, folder.c_str(), W_OK | X_OK, AT_EACCESS) == 0;
}

CourtesyLock::CourtesyLock(fs::path path, std::chrono::milliseconds patience,
                           const std::stop_token& stop)
    : path_(std::move(path)), file_(open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (file_ && flock(file_.number(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK || std::chrono::steady_clock::now() > deadline) file_ = Descriptor();
    throw_if_stopped(stop);
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

CourtesyLock::~CourtesyLock() {
  if (file_) unlink(path_.c_str());
}

}  // namespace kiln
