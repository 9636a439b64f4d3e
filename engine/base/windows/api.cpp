#include "engine/base/windows/api.h"

#include <bcrypt.h>

#include <cstdint>
#include <system_error>

namespace kiln {
namespace windows {
namespace {

constexpr std::wstring_view kLong = LR"(\\?\)";
constexpr std::wstring_view kLongShare = LR"(\\?\UNC\)";
constexpr std::wstring_view kDevice = LR"(\\.\)";
constexpr std::wstring_view kShare = LR"(\\)";

}  // namespace

std::wstring wide(std::string_view utf8) {
  std::wstring text(utf8.size(), L'\0');
  text.resize(MultiByteToWideChar(CP_UTF8, 0, utf8.data(), int(utf8.size()), text.data(),
                                  int(text.size())));
  return text;
}

std::string utf8(std::wstring_view wide) {
  std::string text(3 * wide.size(), '\0');
  text.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), int(wide.size()), text.data(),
                                  int(text.size()), nullptr, nullptr));
  return text;
}

std::wstring long_form(const std::filesystem::path& path) {
  // Behind the prefix, Windows no longer takes "/" and ".." for what they mean.
  const std::wstring full = text_from([&](wchar_t* text, DWORD size) {
    return GetFullPathNameW(path.c_str(), size, text, nullptr);
  });
  if (full.empty() || full.starts_with(kLong) || full.starts_with(kDevice)) return full;
  return full.starts_with(kShare) ? std::wstring(kLongShare) + full.substr(kShare.size())
                                  : std::wstring(kLong) + full;
}

std::filesystem::path plain_form(std::wstring path) {
  if (path.starts_with(kLongShare)) return path.replace(0, kLongShare.size(), kShare);
  // A volume without a letter has no other form.
  if (path.starts_with(kLong) && path.find(L':') == kLong.size() + 1) path.erase(0, kLong.size());
  return path;
}

std::wstring safest_form(const std::filesystem::path& path) {
  const std::wstring prefixed = long_form(path);
  if (prefixed.size() < MAX_PATH) return plain_form(prefixed).native();
  const std::wstring abridged = text_from(
      [&](wchar_t* text, DWORD size) { return GetShortPathNameW(prefixed.c_str(), text, size); });
  return abridged.empty() || abridged.size() >= MAX_PATH ? prefixed : plain_form(abridged).native();
}

Descriptor open_shared(const std::filesystem::path& path, DWORD access, DWORD creation,
                       DWORD flags) {
  return owned(CreateFileW(long_form(path).c_str(), access,
                           FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                           creation, flags, nullptr));
}

std::wstring unique_name() {
  uint64_t random = 0;
  BCryptGenRandom(nullptr, reinterpret_cast<UCHAR*>(&random), sizeof random,
                  BCRYPT_USE_SYSTEM_PREFERRED_RNG);
  return L"kiln-" + std::to_wstring(GetCurrentProcessId()) + L"-" + std::to_wstring(random);
}

}  // namespace windows

Descriptor::~Descriptor() {
  if (number_ < 0) return;
  const DWORD reason = GetLastError();  // A failure may be on its way to with_system_reason().
  CloseHandle(windows::handle_of(number_));
  SetLastError(reason);
}

std::string with_system_reason(const std::string& what) {
  const DWORD code = GetLastError();
  // The commonest cause has the same words everywhere, for the sake of farms' log filters.
  if (code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND)
    return what + ": " + std::make_error_code(std::errc::no_such_file_or_directory).message();
  constexpr DWORD kOneLine =
      FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
  std::wstring reason(1024, L'\0');
  reason.resize(
      FormatMessageW(kOneLine, nullptr, code, 0, reason.data(), DWORD(reason.size()), nullptr));
  reason.erase(reason.find_last_not_of(L". ") + 1);
  return what + ": " + (reason.empty() ? "error " + std::to_string(code) : windows::utf8(reason));
}

}  // namespace kiln
