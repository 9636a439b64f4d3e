#include "engine/base/file_calls.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>
#include <vector>

#include "engine/base/error.h"
#include "engine/base/host.h"
#include "engine/base/paths.h"
#include "engine/base/scratch_file.h"
#include "engine/base/windows/api.h"

namespace kiln {

namespace fs = std::filesystem;
using namespace windows;

// It cannot be one that goes when it is closed: C's fopen() is refused such a file.
ScratchFile::ScratchFile() : path_(path_for_library(temporary_folder() / unique_name())) {
  if (!open_shared(path_, GENERIC_WRITE, CREATE_NEW, FILE_ATTRIBUTE_TEMPORARY))
    throw Error(ErrorKind::File, with_system_reason("Cannot write " + path_));
}

void ScratchFile::discard() const { remove_file(path_); }

namespace file_calls {
namespace {

// Larger calls fail on some shares.
constexpr size_t kMostBytesAtOnce = size_t{16} << 20;
// Virus scanners and indexers open each new file for a moment.
constexpr std::chrono::seconds kPatience(2);

std::atomic<void (*)()> interruption_clean_up;

OVERLAPPED at(uint64_t offset) {
  OVERLAPPED place{};
  place.Offset = DWORD(offset);
  place.OffsetHigh = DWORD(offset >> 32);
  return place;
}

// Unlike MoveFileEx(), it replaces a file that others have open, if they allow its removal. Only
// NTFS has it.
bool rename_as_posix(const fs::path& from, const std::wstring& to) {
  struct Rename {
    DWORD flags;
    HANDLE folder;
    DWORD name_bytes;
    wchar_t name[1];
  };
  constexpr DWORD kReplace = 1, kPosix = 2;
  constexpr auto kRenameInfoEx = FILE_INFO_BY_HANDLE_CLASS(22);
  const Descriptor file = open_shared(from, DELETE, OPEN_EXISTING, FILE_FLAG_WRITE_THROUGH);
  const size_t name_bytes = to.size() * sizeof(wchar_t);
  std::vector<Rename> request(2 + name_bytes / sizeof(Rename));
  request[0] = {kReplace | kPosix, nullptr, DWORD(name_bytes), {}};
  std::ranges::copy(std::as_bytes(std::span(to)),
                    reinterpret_cast<std::byte*>(request.data()) + offsetof(Rename, name));
  return file && SetFileInformationByHandle(handle_of(file), kRenameInfoEx, request.data(),
                                            DWORD(request.size() * sizeof(Rename)));
}

// For other file systems and for shares: it moves the old file aside first, so for a moment there
// is none.
bool swap_in(const fs::path& from, const fs::path& to) {
  const fs::path aside = from.native() + L".old";
  if (!rename_file(to, aside)) return false;
  const bool is_in = rename_file(from, to);
  if (is_in) {
    remove_file(aside);
  } else {
    rename_file(aside, to);
  }
  return is_in;
}

}  // namespace

Descriptor open(const fs::path& path, Purpose purpose) {
  const auto opened = [&](DWORD access, DWORD creation) {
    return open_shared(path, access, creation, FILE_ATTRIBUTE_NORMAL);
  };
  switch (purpose) {
    case Purpose::Read: return opened(GENERIC_READ, OPEN_EXISTING);
    case Purpose::Write: return opened(GENERIC_WRITE, OPEN_EXISTING);
    case Purpose::Update: return opened(GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING);
    case Purpose::Lock: return opened(GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS);
    case Purpose::Append: return opened(FILE_APPEND_DATA, OPEN_ALWAYS);
    case Purpose::Create: return opened(GENERIC_WRITE, CREATE_NEW);
  }
  return {};
}

Descriptor open_temporary(const fs::path& folder) {
  return open_shared(folder / unique_name(), GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                     FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
}

// Windows keeps a temporary file in its cache for as long as there is room.
Descriptor open_in_memory() { return open_temporary(temporary_folder()); }

bool is_from_open_in_memory(int file) {
  return file >= 0 && GetFileType(handle_of(file)) == FILE_TYPE_DISK;
}

std::optional<uint64_t> size_of(int file) {
  LARGE_INTEGER size{};
  if (GetFileType(handle_of(file)) == FILE_TYPE_DISK && !GetFileSizeEx(handle_of(file), &size))
    return std::nullopt;
  return size.QuadPart;
}

bool make_empty(int file) {
  FILE_END_OF_FILE_INFO end{};
  return SetFileInformationByHandle(handle_of(file), FileEndOfFileInfo, &end, sizeof end);
}

std::optional<size_t> read(int file, std::span<std::byte> bytes, std::optional<uint64_t> offset) {
  size_t done = 0;
  while (done < bytes.size()) {
    OVERLAPPED place = at(offset.value_or(0) + done);
    DWORD count = 0;
    if (!ReadFile(handle_of(file), bytes.data() + done,
                  DWORD(std::min(bytes.size() - done, kMostBytesAtOnce)), &count,
                  offset ? &place : nullptr) &&
        GetLastError() != ERROR_HANDLE_EOF && GetLastError() != ERROR_BROKEN_PIPE)
      return std::nullopt;
    if (count == 0) break;
    done += count;
  }
  return done;
}

bool write(int file, std::span<const std::byte> bytes, std::optional<uint64_t> offset) {
  for (size_t done = 0; done < bytes.size();) {
    OVERLAPPED place = at(offset.value_or(0) + done);
    DWORD count = 0;
    if (!WriteFile(handle_of(file), bytes.data() + done,
                   DWORD(std::min(bytes.size() - done, kMostBytesAtOnce)), &count,
                   offset ? &place : nullptr))
      return false;
    done += count;
  }
  return true;
}

bool sync(int file) { return FlushFileBuffers(handle_of(file)); }

// Others cannot read locked bytes, so it is one that no file has.
Lock try_lock(int file) {
  OVERLAPPED place = at(uint64_t{1} << 62);
  if (LockFileEx(handle_of(file), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0,
                 &place))
    return Lock::Taken;
  return GetLastError() == ERROR_LOCK_VIOLATION ? Lock::Busy : Lock::Unsupported;
}

// Every file has a name here.
Descriptor open_unnamed(const fs::path& /*folder*/) { return {}; }
fs::path path_of_unnamed(int /*file*/) { return {}; }
bool name_unnamed(int /*file*/, const fs::path& /*name*/) { return false; }

bool failed_because_it_exists() { return GetLastError() == ERROR_FILE_EXISTS; }

Replacement replace(const fs::path& from, const fs::path& to) {
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  const std::wstring target = long_form(to);
  while (!rename_as_posix(from, target) && !rename_file(from, to)) {
    const DWORD reason = GetLastError();
    // A file that is open is refused with the same code as one that is protected.
    const bool is_protected =
        !open_shared(to, DELETE, OPEN_EXISTING, 0) && GetLastError() == ERROR_ACCESS_DENIED;
    const DWORD attributes = GetFileAttributesW(target.c_str());
    const bool must_stay = attributes != INVALID_FILE_ATTRIBUTES &&
                           (attributes & (FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_DIRECTORY)) != 0;
    if ((reason != ERROR_ACCESS_DENIED && reason != ERROR_SHARING_VIOLATION) || is_protected ||
        must_stay) {
      SetLastError(reason);
      return Replacement::Failed;
    }
    if (swap_in(from, to)) break;
    if (std::chrono::steady_clock::now() > deadline) return Replacement::TargetIsOpen;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return Replacement::Done;
}

void before_interruption(void (*clean_up)()) {
  interruption_clean_up = clean_up;
  SetConsoleCtrlHandler(
      [](DWORD /*event*/) -> BOOL {
        interruption_clean_up.load()();
        return FALSE;  // The next handler ends the process.
      },
      TRUE);
}

// The handler has a thread of its own, so it may call anything.
void remove_at_once(const wchar_t* path) { remove_file(path); }

}  // namespace file_calls
}  // namespace kiln
