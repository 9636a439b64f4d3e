#pragma once

#include <stdexcept>
#include <stop_token>
#include <string>

namespace kiln {

enum class ErrorKind {
  InvalidArgument,  // The caller's data is wrong, or past a stated limit.
  File,             // A file cannot be read, understood or written.
  Device,           // No such device, no kernels for it, or it failed.
  OutOfMemory,
  Cancelled,
  Internal,
  Worker,  // The worker process did not start, crashed or hung.
};

// Every failure in the engine. The message is for the user, and names the cause.
class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  ErrorKind kind() const { return kind_; }

 private:
  ErrorKind kind_;
};

inline void throw_if_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Error(ErrorKind::Cancelled, "The render was cancelled");
}

}  // namespace kiln
