#include "engine/base/host.h"

#include <algorithm>
#include <bit>

#include "engine/base/install.h"
#include "engine/base/paths.h"
#include "engine/base/tasks.h"
#include "engine/base/windows/api.h"

// It needs those above.
#include <shlobj.h>

namespace kiln {
namespace {

namespace fs = std::filesystem;
using namespace windows;

// The services of farms start programs with few variables.
fs::path user_folder(const char* variable, REFKNOWNFOLDERID known) {
  if (fs::path chosen = environment_variable(variable); is_absolute_path(chosen)) return chosen;
  wchar_t* found = nullptr;
  const bool is_known = SHGetKnownFolderPath(known, 0, nullptr, &found) == S_OK;
  fs::path folder = is_known ? fs::path(found) : temporary_folder();
  CoTaskMemFree(found);
  return folder;
}

}  // namespace

// The C runtime's copy is in the system's code page, and misses what a host has changed.
std::string environment_variable(const char* name) {
  return utf8(text_from([&](wchar_t* text, DWORD size) {
    return GetEnvironmentVariableW(wide(name).c_str(), text, size);
  }));
}

fs::path home_folder() { return user_folder("USERPROFILE", FOLDERID_Profile); }

fs::path temporary_folder() {
  // It ends in a backslash.
  return fs::path(text_from([](wchar_t* text, DWORD size) { return GetTempPathW(size, text); }))
      .parent_path();
}

fs::path user_cache_folder() { return user_folder("LOCALAPPDATA", FOLDERID_LocalAppData); }

uint64_t free_memory_bytes() {
  MEMORYSTATUSEX memory{};
  memory.dwLength = sizeof memory;
  GlobalMemoryStatusEx(&memory);
  return std::min(memory.ullAvailPhys, memory.ullAvailPageFile);
}

// A mask covers one group of at most 64, so it counts only where someone has narrowed it.
unsigned core_count() {
  DWORD_PTR own = 0, whole = 0;
  if (GetProcessAffinityMask(GetCurrentProcess(), &own, &whole) && own != 0 && own != whole)
    return std::popcount(own);
  return std::max<unsigned>(1, GetActiveProcessorCount(ALL_PROCESSOR_GROUPS));
}

// Every processor with AVX2 has FMA and BMI2 as well.
bool processor_has_avx2() { return IsProcessorFeaturePresent(PF_AVX2_INSTRUCTIONS_AVAILABLE); }

int64_t process_id() { return GetCurrentProcessId(); }

// It also keeps the library loaded, since its idle threads outlive a FreeLibrary().
fs::path file_of_this_code() {
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     reinterpret_cast<const wchar_t*>(&file_of_this_code), &module);
  return plain_form(
      text_from([&](wchar_t* text, DWORD size) { return GetModuleFileNameW(module, text, size); }));
}

}  // namespace kiln
