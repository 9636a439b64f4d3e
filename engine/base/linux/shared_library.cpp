#include "engine/base/shared_library.h"

#include <dlfcn.h>
#include <link.h>

namespace kiln {

SharedLibrary::SharedLibrary(const std::filesystem::path& name)
    : handle_(name.empty() ? nullptr : dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
  if (handle_ == nullptr) why_not_ = name.empty() ? "No library was named" : dlerror();
}

std::string SharedLibrary::path() const {
  link_map* map = nullptr;
  if (handle_ == nullptr || dlinfo(handle_, RTLD_DI_LINKMAP, &map) != 0) return "";
  return map->l_name;
}

void* SharedLibrary::address(const char* symbol) const {
  return handle_ == nullptr ? nullptr : dlsym(handle_, symbol);
}

}  // namespace kiln
