#include "engine/base/file_calls.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "engine/base/error.h"
#include "engine/base/paths.h"
#include "engine/base/scratch_file.h"

namespace kiln {

namespace fs = std::filesystem;

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

std::string with_system_reason(const std::string& what) {
  return what + ": " + std::generic_category().message(errno);
}

ScratchFile::ScratchFile()
    : file_(file_calls::open_in_memory()), path_(file_calls::path_of_unnamed(file_.number())) {
  if (!file_) throw Error(ErrorKind::File, with_system_reason("Cannot make a file in memory"));
}

void ScratchFile::discard() const { file_calls::make_empty(file_.number()); }

namespace file_calls {
namespace {

std::atomic<void (*)()> interruption_clean_up;

extern "C" void clean_up_and_end(int number) {
  interruption_clean_up.load()();
  (void)std::signal(number, SIG_DFL);
  (void)raise(number);
}

int flags_for(Purpose purpose) {
  switch (purpose) {
    case Purpose::Read: return O_RDONLY;
    case Purpose::Write: return O_WRONLY;
    case Purpose::Update: return O_RDWR;
    case Purpose::Lock: return O_RDWR | O_CREAT;
    case Purpose::Append: return O_WRONLY | O_CREAT | O_APPEND;
    case Purpose::Create: return O_WRONLY | O_CREAT | O_EXCL;
  }
  return 0;
}

}  // namespace

Descriptor open(const fs::path& path, Purpose purpose) {
  return Descriptor(::open(path.c_str(), flags_for(purpose) | O_CLOEXEC, 0666));
}

Descriptor open_temporary(const fs::path& folder) {
  std::string path = folder / "kiln-XXXXXX";
  Descriptor file(mkostemp(path.data(), O_CLOEXEC));
  if (file) unlink(path.c_str());
  return file;
}

Descriptor open_in_memory() { return Descriptor(memfd_create("kiln", MFD_CLOEXEC)); }

// Only a file in memory has seals.
bool is_from_open_in_memory(int file) { return fcntl(file, F_GET_SEALS) >= 0; }

std::optional<uint64_t> size_of(int file) {
  struct stat status{};
  if (fstat(file, &status) != 0) return std::nullopt;
  return status.st_size;
}

bool make_empty(int file) { return ftruncate(file, 0) == 0; }

std::optional<size_t> read(int file, std::span<std::byte> bytes, std::optional<uint64_t> offset) {
  size_t done = 0;
  while (done < bytes.size()) {
    const std::span<std::byte> rest = bytes.subspan(done);
    const ssize_t count = offset ? pread(file, rest.data(), rest.size(), off_t(*offset + done))
                                 : ::read(file, rest.data(), rest.size());
    if (count == 0) break;
    if (count < 0 && errno != EINTR) return std::nullopt;
    if (count > 0) done += count;
  }
  return done;
}

bool write(int file, std::span<const std::byte> bytes, std::optional<uint64_t> offset) {
  for (size_t done = 0; done < bytes.size();) {
    const std::span<const std::byte> rest = bytes.subspan(done);
    const ssize_t count = offset ? pwrite(file, rest.data(), rest.size(), off_t(*offset + done))
                                 : ::write(file, rest.data(), rest.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) done += count;
  }
  return true;
}

bool sync(int file) { return fdatasync(file) == 0; }

Lock try_lock(int file) {
  if (flock(file, LOCK_EX | LOCK_NB) == 0) return Lock::Taken;
  return errno == EWOULDBLOCK ? Lock::Busy : Lock::Unsupported;
}

Descriptor open_unnamed(const fs::path& folder) {
  return Descriptor(::open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666));
}

fs::path path_of_unnamed(int file) { return "/proc/self/fd/" + std::to_string(file); }

bool name_unnamed(int file, const fs::path& name) {
  return linkat(AT_FDCWD, path_of_unnamed(file).c_str(), AT_FDCWD, name.c_str(),
                AT_SYMLINK_FOLLOW) == 0;
}

bool failed_because_it_exists() { return errno == EEXIST; }

Replacement replace(const fs::path& from, const fs::path& to) {
  if (::rename(from.c_str(), to.c_str()) != 0) return Replacement::Failed;
  if (const Descriptor folder = open(absolute_path(to).parent_path(), Purpose::Read))
    fsync(folder.number());
  return Replacement::Done;
}

void before_interruption(void (*clean_up)()) {
  interruption_clean_up = clean_up;
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ}) {
    if (std::signal(number, clean_up_and_end) == SIG_IGN)
      (void)std::signal(number, SIG_IGN);  // As under nohup.
  }
}

void remove_at_once(const char* path) { unlink(path); }

}  // namespace file_calls
}  // namespace kiln
