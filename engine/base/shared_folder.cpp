#include "engine/base/shared_folder.h"

#include <thread>

#include "engine/base/error.h"
#include "engine/base/file_calls.h"
#include "engine/base/files.h"

namespace kiln {

namespace fs = std::filesystem;

std::optional<std::string> try_read_file(const fs::path& path) try {
  return read_file(path);
} catch (const Error&) {
  return std::nullopt;
}

CourtesyLock::CourtesyLock(fs::path path, std::chrono::milliseconds patience,
                           const std::stop_token& stop)
    : path_(std::move(path)), file_(file_calls::open(path_, file_calls::Purpose::Lock)) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (file_) {
    const file_calls::Lock lock = file_calls::try_lock(file_.number());
    if (lock == file_calls::Lock::Taken) return;
    if (lock != file_calls::Lock::Busy || std::chrono::steady_clock::now() > deadline)
      file_ = Descriptor();
    throw_if_stopped(stop);
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

CourtesyLock::~CourtesyLock() {
  if (file_) remove_file(path_);
}

}  // namespace kiln
