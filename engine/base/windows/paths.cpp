#include "engine/base/paths.h"

#include "engine/base/file_calls.h"
#include "engine/base/windows/api.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;
using namespace windows;

std::chrono::system_clock::time_point time_of(const FILETIME& time) {
  using Ticks = std::chrono::duration<int64_t, std::ratio<1, 10'000'000>>;
  constexpr std::chrono::seconds kFrom1601To1970(11'644'473'600);
  return std::chrono::system_clock::time_point(
      Ticks(int64_t{time.dwHighDateTime} << 32 | time.dwLowDateTime) - kFrom1601To1970);
}

// With its links followed, as far as it exists.
fs::path nearly_resolved(const fs::path& path) {
  if (const std::optional<fs::path> whole = resolved_path(path)) return *whole;
  const fs::path absolute = absolute_path(path);
  return resolved_path(absolute.parent_path()).value_or(absolute.parent_path()) /
         absolute.filename();
}

void make_folders(const std::wstring& folder) {
  if (CreateDirectoryW(folder.c_str(), nullptr) || GetLastError() != ERROR_PATH_NOT_FOUND) return;
  const size_t parent_end = folder.find_last_of(L'\\');
  if (parent_end == std::wstring::npos) return;
  make_folders(folder.substr(0, parent_end));
  CreateDirectoryW(folder.c_str(), nullptr);
}

}  // namespace

std::optional<FileStatus> status_of(const fs::path& path) {
  using Kind = FileStatus::Kind;
  const Descriptor file = open_shared(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
  if (!file) return std::nullopt;
  BY_HANDLE_FILE_INFORMATION about{};
  if (GetFileType(handle_of(file)) != FILE_TYPE_DISK) return FileStatus{.kind = Kind::Device};
  if (!GetFileInformationByHandle(handle_of(file), &about)) return std::nullopt;
  return FileStatus{
      .kind = (about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? Kind::Folder : Kind::File,
      .bytes = uint64_t{about.nFileSizeHigh} << 32 | about.nFileSizeLow,
      .changed = time_of(about.ftLastWriteTime)};
}

// GCC's library does not know that a share is a root.
bool is_absolute_path(const fs::path& path) {
  const std::wstring& text = path.native();
  return path.is_absolute() || (text.size() > 2 && text.find_first_not_of(LR"(\/)") == 2);
}

fs::path absolute_path(const fs::path& path) { return plain_form(long_form(path)); }

std::optional<fs::path> resolved_path(const fs::path& path) {
  const Descriptor file = open_shared(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
  if (!file) return std::nullopt;
  const std::wstring resolved = text_from([&](wchar_t* text, DWORD size) {
    return GetFinalPathNameByHandleW(handle_of(file), text, size, VOLUME_NAME_DOS);
  });
  // RAM disks and the drives of some cloud services do not answer.
  return resolved.empty() ? absolute_path(path) : plain_form(resolved);
}

bool is_same_file(const fs::path& one, const fs::path& other) {
  return CompareStringOrdinal(nearly_resolved(one).c_str(), -1, nearly_resolved(other).c_str(), -1,
                              TRUE) == CSTR_EQUAL;
}

std::string path_for_library(const fs::path& path) {
  return long_form(path).size() < MAX_PATH ? path.string() : utf8(long_form(path));
}

std::vector<fs::path> list_folder(const fs::path& folder) {
  std::vector<fs::path> paths;
  WIN32_FIND_DATAW entry{};
  const HANDLE search = FindFirstFileW(long_form(folder / "*").c_str(), &entry);
  if (search == INVALID_HANDLE_VALUE) return paths;
  do {
    const std::wstring_view name = entry.cFileName;
    if (name != L"." && name != L"..") paths.push_back(folder / name);
  } while (FindNextFileW(search, &entry));
  FindClose(search);
  return paths;
}

// Only a trial takes the access lists and the share's rights into account.
bool make_writable_folder(const fs::path& folder) {
  if (folder.empty()) return false;
  make_folders(long_form(folder));
  return bool(file_calls::open_temporary(folder));
}

bool remove_file(const fs::path& path) { return DeleteFileW(long_form(path).c_str()); }

bool rename_file(const fs::path& from, const fs::path& to) {
  return MoveFileExW(long_form(from).c_str(), long_form(to).c_str(),
                     MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
}

bool touch_file(const fs::path& path) {
  const Descriptor file = open_shared(path, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING);
  FILETIME now{};
  GetSystemTimePreciseAsFileTime(&now);
  return file && SetFileTime(handle_of(file), nullptr, nullptr, &now);
}

}  // namespace kiln
