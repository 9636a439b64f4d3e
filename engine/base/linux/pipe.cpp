#include "engine/base/pipe.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "engine/base/error.h"

namespace kiln {

std::pair<Descriptor, Descriptor> make_pipe() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw Error(ErrorKind::Worker, with_system_reason("Cannot connect to a worker"));
  }
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

PipeEnd::PipeEnd(Descriptor end) : end_(std::move(end)) {}

bool PipeEnd::send(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t count =
        TEMP_FAILURE_RETRY(::send(end_.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL));
    if (count < 0) return false;
    bytes = bytes.subspan(count);
  }
  return true;
}

std::optional<size_t> PipeEnd::receive(std::span<std::byte> bytes, double seconds) {
  while (true) {
    const ssize_t count = recv(end_.number(), bytes.data(), bytes.size(), MSG_DONTWAIT);
    if (count > 0) return count;
    if (count == 0 || errno != EAGAIN) return std::nullopt;
    pollfd readable{end_.number(), POLLIN, 0};
    if (poll(&readable, 1, static_cast<int>(seconds * 1000)) == 0) return 0;
  }
}

void PipeEnd::shut() { shutdown(end_.number(), SHUT_RDWR); }

}  // namespace kiln
