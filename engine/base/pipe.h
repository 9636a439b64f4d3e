#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <utility>

#include "engine/base/descriptor.h"

namespace kiln {

// The two ends of a connection that carries bytes both ways. Throws an Error of kind Worker.
std::pair<Descriptor, Descriptor> make_pipe();

// One thread may send while another receives.
class PipeEnd {
 public:
  explicit PipeEnd(Descriptor end);

  // Waits for room. False when the other side is gone, or after shut().
  bool send(std::span<const std::byte> bytes);
  // How many bytes it read, which is 0 if none came for `seconds`. Nothing when the other side is
  // gone.
  std::optional<size_t> receive(std::span<std::byte> bytes, double seconds);
  void shut();  // From any thread.

 private:
  Descriptor end_;
  Descriptor shut_event_;  // Only where the end itself cannot be shut.
};

}  // namespace kiln
