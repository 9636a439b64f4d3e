#include "engine/base/shared_library.h"

#include "engine/base/paths.h"
#include "engine/base/windows/api.h"

namespace kiln {
namespace {

using namespace windows;

// A library may open more of its own later, from beside it. Blender keeps Microsoft's C++ runtime
// in a folder next to its libraries', and a computer need not have another.
void allow_neighbours(const std::filesystem::path& folder) {
  for (const std::filesystem::path& each : {folder, folder.parent_path() / "blender.crt"}) {
    if (is_folder(each)) AddDllDirectory(safest_form(each).c_str());
  }
}

}  // namespace

SharedLibrary::SharedLibrary(const std::filesystem::path& name) : handle_(nullptr) {
  if (name.empty()) {
    why_not_ = "No library was named";
    return;
  }
  const bool is_path = name.has_parent_path();
  if (is_path && is_file(name)) allow_neighbours(absolute_path(name).parent_path());
  // The default folders are the program's, those allowed above, and System32.
  const DWORD places =
      LOAD_LIBRARY_SEARCH_DEFAULT_DIRS | (is_path ? LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR : 0);
  DWORD mode = 0;
  SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);  // No dialogue about a damaged file.
  handle_ = LoadLibraryExW((is_path ? safest_form(name) : name.native()).c_str(), nullptr, places);
  if (handle_ == nullptr) why_not_ = with_system_reason(name.string());
  SetThreadErrorMode(mode, nullptr);
}

std::string SharedLibrary::path() const {
  if (handle_ == nullptr) return "";
  const auto file_name = [&](wchar_t* text, DWORD size) {
    return GetModuleFileNameW(static_cast<HMODULE>(handle_), text, size);
  };
  return plain_form(text_from(file_name)).string();
}

void* SharedLibrary::address(const char* symbol) const {
  if (handle_ == nullptr) return nullptr;
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), symbol));
}

}  // namespace kiln
