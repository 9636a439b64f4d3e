#include "engine/base/open_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "engine/base/error.h"
#include "engine/base/host.h"
#include "engine/base/shared_memory.h"

namespace kiln {

OpenFile::OpenFile(std::string name, Descriptor file)
    : name_(std::move(name)), file_(std::move(file)) {
  if (!file_) fail("write");
}

OpenFile::OpenFile(const std::filesystem::path& path)
    : OpenFile(path, Descriptor(open(path.c_str(), O_RDWR | O_CLOEXEC))) {}

OpenFile OpenFile::temporary() {
  const std::string chosen = environment_variable("TMPDIR");
  const std::string folder = chosen.empty() ? "/tmp" : chosen;
  std::string path = folder + "/kiln-XXXXXX";
  Descriptor file(mkostemp(path.data(), O_CLOEXEC));
  if (file) unlink(path.c_str());
  return {"a temporary file in " + folder + " (TMPDIR chooses the folder)", std::move(file)};
}

OpenFile OpenFile::in_memory() { return {"a file in memory", make_shared_file()}; }

uint64_t OpenFile::size() const {
  struct stat status{};
  if (fstat(file_.number(), &status) != 0) fail("read");
  return status.st_size;
}

bool OpenFile::read(uint64_t offset, std::span<std::byte> bytes) const {
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t count =
        pread(file_.number(), bytes.data() + done, bytes.size() - done, off_t(offset + done));
    if (count == 0) return false;
    if (count < 0 && errno != EINTR) fail("read");
    if (count > 0) done += count;
  }
  return true;
}

void OpenFile::write(uint64_t offset, std::span<const std::byte> bytes) {
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t count =
        pwrite(file_.number(), bytes.data() + done, bytes.size() - done, off_t(offset + done));
    if (count < 0 && errno != EINTR) fail("write");
    if (count > 0) done += count;
  }
}

void OpenFile::sync() {
  if (fdatasync(file_.number()) != 0) fail("write");
}

// Some network file systems have no locks, and must still be usable.
bool OpenFile::claim() {
  return flock(file_.number(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void OpenFile::fail(const char* doing) const {
  throw Error(ErrorKind::File, with_system_reason(std::string("Cannot ") + doing + " " + name_));
}

}  // namespace kiln
