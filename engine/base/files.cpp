#include "engine/base/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>

#include "engine/base/error.h"

namespace kiln {
namespace {

// What a signal's handler can safely read.
std::array<std::atomic<const char*>, 16> partial_files;

void replace_listed(const char* before, const char* after) {
  for (std::atomic<const char*>& slot : partial_files) {
    if (const char* expected = before; slot.compare_exchange_strong(expected, after)) return;
  }
}

extern "C" void remove_partial_files_and_end(int number) {
  for (const std::atomic<const char*>& slot : partial_files) {
    if (const char* path = slot.load()) unlink(path);
  }
  (void)std::signal(number, SIG_DFL);
  (void)raise(number);
}

}  // namespace

void remove_partial_files_on_signals() {
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ}) {
    if (std::signal(number, remove_partial_files_and_end) == SIG_IGN)
      (void)std::signal(number, SIG_IGN);  // As under nohup.
  }
}

InputFile::InputFile(const std::filesystem::path& path)
    : path_(path), file_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  struct stat status{};
  if (!file_ || fstat(file_.number(), &status) != 0) {
    throw Error(ErrorKind::File, with_system_reason("Cannot read " + path.string()));
  }
  size_ = status.st_size;
}

size_t InputFile::read(std::span<std::byte> bytes) {
  size_t done = 0;
  while (done < bytes.size()) {
    const ssize_t count = ::read(file_.number(), bytes.data() + done, bytes.size() - done);
    if (count == 0) break;
    if (count > 0) {
      done += count;
    } else if (errno != EINTR) {
      throw Error(ErrorKind::File, with_system_reason("Cannot read " + path_.string()));
    }
  }
  return done;
}

// `make` creates the file of that name, and says whether it did.
void AtomicFile::take_partial_name(const auto& make) {
  static std::atomic<unsigned> counter;
  while (true) {
    partial_ = path_.parent_path() /
               (".kiln-" + std::to_string(getpid()) + "-" + std::to_string(counter++) + ".partial");
    if (make(partial_.c_str())) return replace_listed(nullptr, partial_.c_str());
    partial_.clear();
    if (errno != EEXIST) fail();
  }
}

void AtomicFile::drop_partial_name() {
  replace_listed(partial_.c_str(), nullptr);
  partial_.clear();
}

AtomicFile::AtomicFile(const std::filesystem::path& path) : path_(path) {
  std::error_code missing;
  is_device_ = std::filesystem::is_other(path, missing);
  if (is_device_) {
    file_ = Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (!file_) fail();
    return;
  }
  // Renaming onto a symbolic link would replace the link instead of its file.
  if (const auto target = std::filesystem::canonical(path, missing); !missing) path_ = target;
  // A file without a name leaves nothing behind, however the process ends. NFS has none.
  const std::filesystem::path folder = std::filesystem::absolute(path_).parent_path();
  file_ = Descriptor(open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666));
  if (file_) return;
  take_partial_name([&](const char* name) {
    file_ = Descriptor(open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    return bool(file_);
  });
}

AtomicFile::~AtomicFile() {
  if (!partial_.empty()) unlink(partial_.c_str());
  drop_partial_name();
}

void AtomicFile::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(file_.number(), bytes.data(), bytes.size());
    if (count >= 0) {
      bytes = bytes.subspan(count);
    } else if (errno != EINTR) {
      fail();
    }
  }
}

void AtomicFile::commit() {
  if (is_device_) return;
  if (fsync(file_.number()) != 0) fail();
  if (partial_.empty()) {
    take_partial_name([&](const char* name) {
      return linkat(AT_FDCWD, file_.path().c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
    });
  }
  if (rename(partial_.c_str(), path_.c_str()) != 0) fail();
  drop_partial_name();
  // Makes the new name survive a power failure too, where the file system can.
  const Descriptor folder(
      open(std::filesystem::absolute(path_).parent_path().c_str(), O_RDONLY | O_CLOEXEC));
  if (folder) fsync(folder.number());
}

void AtomicFile::fail() const {
  throw Error(ErrorKind::File, with_system_reason("Cannot write " + path_.string()));
}

std::string read_file(const std::filesystem::path& path) {
  InputFile file(path);
  std::string contents;
  contents.reserve(file.size());
  std::array<char, 16384> piece{};
  while (const size_t count = file.read(std::as_writable_bytes(std::span(piece)))) {
    contents.append(piece.data(), count);
  }
  return contents;
}

void write_file(const std::filesystem::path& path, std::string_view contents) {
  AtomicFile file(path);
  file.write(std::as_bytes(std::span(contents)));
  file.commit();
}

}  // namespace kiln
