#pragma once

#include <new>

#include "engine/base/error.h"

namespace kiln::plugin {

// Inside a catch block: whatever was thrown, as an Error.
inline Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return {ErrorKind::OutOfMemory, "The computer is out of memory"};
  } catch (const std::exception& error) {
    return {ErrorKind::Internal, error.what()};
  }
}

}  // namespace kiln::plugin
