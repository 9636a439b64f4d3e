#pragma once

// The system's calls behind Process.

#include <cstdint>
#include <string>

#include "engine/base/descriptor.h"
#include "engine/base/process.h"

namespace kiln {

class Child {
 public:
  // `output` takes its standard output and error, unless it is -1. It is killed when this process
  // dies, and on Linux when the calling thread ends.
  Child(const ProcessOptions& options, int output);

  int64_t id() const { return id_; }
  void kill() const;  // With all that it started. Not after reap().
  bool has_ended(bool wait) const;
  uint64_t peak_resident_bytes() const;
  // Once it has ended. One that was killed counts as crashed.
  ProcessResult reap() const;

 private:
  int64_t id_ = 0;
  Descriptor process_, family_;  // Only where an id is not enough.
};

// Continues a sentence such as "The compiler ".
std::string describe_crash(int code);

}  // namespace kiln
