#include "engine/base/descriptor.h"

#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace kiln {

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

std::string with_system_reason(const std::string& what) {
  return what + ": " + std::generic_category().message(errno);
}

}  // namespace kiln
