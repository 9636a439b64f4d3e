#pragma once

#include <string>
#include <utility>

namespace kiln {

// Owns an open file, pipe or socket. On Windows the number is a handle, which has only 32 bits that
// count, so that processes of either width can share it.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int number() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_ = -1;
};

// "<what>: <the reason for this thread's last failed system call>".
std::string with_system_reason(const std::string& what);

}  // namespace kiln
