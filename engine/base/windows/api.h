#pragma once

// Windows' own header, and the conversions that every call needs.

#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

#include <filesystem>
#include <string>
#include <string_view>

#include "engine/base/descriptor.h"

namespace kiln::windows {

inline HANDLE handle_of(int number) { return LongToHandle(number); }
inline HANDLE handle_of(const Descriptor& descriptor) { return handle_of(descriptor.number()); }
// Some calls fail with null, and others with INVALID_HANDLE_VALUE.
inline Descriptor owned(HANDLE handle) {
  return Descriptor(handle == nullptr ? -1 : int(HandleToLong(handle)));
}

std::wstring wide(std::string_view utf8);
std::string utf8(std::wstring_view wide);

// Absolute and with the prefix \\?\, which lifts the limit of 260 characters.
std::wstring long_form(const std::filesystem::path& path);
// Without that prefix, as users know it.
std::filesystem::path plain_form(std::wstring path);
// For programs and libraries, which do not start from a long path even with the prefix. It then
// takes the short names of MS-DOS, where the disk keeps them.
std::wstring safest_form(const std::filesystem::path& path);

// Shares the file with everyone, as Linux does. It also opens folders.
Descriptor open_shared(const std::filesystem::path& path, DWORD access, DWORD creation,
                       DWORD flags = FILE_FLAG_BACKUP_SEMANTICS);

// No other process will come to the same.
std::wstring unique_name();

// For calls that take a buffer and its size, and return the text's length if it fits.
std::wstring text_from(const auto& call) {
  for (std::wstring text(MAX_PATH, L'\0');; text.resize(2 * text.size())) {
    const size_t length = call(text.data(), DWORD(text.size()));
    if (length < text.size()) return text.substr(0, length);
  }
}

}  // namespace kiln::windows
