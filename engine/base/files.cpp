#include "engine/base/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>

#include "engine/base/error.h"

namespace kiln {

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

AtomicFile::AtomicFile(const std::filesystem::path& path) : path_(path) {
  std::error_code missing;
  if (std::filesystem::is_other(path, missing)) {
    file_ = Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (!file_) fail();
    return;
  }
  // Renaming onto a symbolic link would replace the link instead of its file.
  if (const auto target = std::filesystem::canonical(path, missing); !missing) path_ = target;
  static std::atomic<unsigned> counter;
  do {
    partial_ = path_.parent_path() /
               (".kiln-" + std::to_string(getpid()) + "-" + std::to_string(counter++) + ".partial");
    file_ = Descriptor(open(partial_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  } while (!file_ && errno == EEXIST);
  if (!file_) fail();
}

AtomicFile::~AtomicFile() {
  if (!partial_.empty()) unlink(partial_.c_str());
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
  if (partial_.empty()) return;
  if (fsync(file_.number()) != 0 || rename(partial_.c_str(), path_.c_str()) != 0) fail();
  partial_.clear();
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
