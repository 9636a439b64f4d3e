#include "engine/base/shared_library.h"

#include "engine/base/error.h"

namespace kiln {

void* SharedLibrary::required_address(const char* symbol) const {
  if (void* found = address(symbol)) return found;
  throw Error(ErrorKind::File, handle_ == nullptr ? why_not_ : path() + " lacks " + symbol);
}

}  // namespace kiln
