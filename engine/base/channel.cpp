#include "engine/base/channel.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "engine/base/error.h"

namespace kiln {

std::pair<Descriptor, Descriptor> make_socket_pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw Error(ErrorKind::Worker, with_system_reason("Cannot connect to a worker"));
  }
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Channel::Channel(Descriptor socket)
    : socket_(std::move(socket)),
      sender_([this](const std::stop_token& stop) { keep_sending(stop); }) {}

Channel::~Channel() { shutdown(socket_.number(), SHUT_RDWR); }

void Channel::send(std::vector<Array<std::byte>> pieces) {
  uint64_t size = 0;
  for (const Array<std::byte>& piece : pieces) size += piece.size();
  const auto header = std::as_bytes(std::span(&size, 1));
  const std::lock_guard lock(mutex_);
  outgoing_.emplace_back(std::vector(header.begin(), header.end()));
  for (Array<std::byte>& piece : pieces) outgoing_.push_back(std::move(piece));
  queued_.notify_one();
}

void Channel::keep_sending(const std::stop_token& stop) {
  while (true) {
    std::unique_lock lock(mutex_);
    if (!queued_.wait(lock, stop, [&] { return !outgoing_.empty(); })) return;
    const Array<std::byte> piece = std::move(outgoing_.front());
    outgoing_.pop_front();
    lock.unlock();
    for (size_t sent = 0; sent < piece.size();) {
      const ssize_t count = TEMP_FAILURE_RETRY(
          ::send(socket_.number(), piece.data() + sent, piece.size() - sent, MSG_NOSIGNAL));
      if (count < 0) return;
      sent += count;
    }
  }
}

bool Channel::fill(std::span<std::byte> bytes, size_t& filled, double seconds) {
  while (filled < bytes.size() && !closed_) {
    const ssize_t count =
        recv(socket_.number(), bytes.data() + filled, bytes.size() - filled, MSG_DONTWAIT);
    if (count > 0) {
      filled += count;
    } else if (count < 0 && errno == EAGAIN) {
      pollfd readable{socket_.number(), POLLIN, 0};
      if (poll(&readable, 1, static_cast<int>(seconds * 1000)) == 0) return false;
    } else {
      closed_ = true;
    }
  }
  return !closed_;
}

std::optional<Array<std::byte>> Channel::receive(double seconds) {
  if (!fill(std::as_writable_bytes(std::span(&incoming_size_, 1)), size_filled_, seconds)) {
    return std::nullopt;
  }
  incoming_.resize(incoming_size_);
  if (!fill(incoming_, incoming_filled_, seconds)) return std::nullopt;
  size_filled_ = incoming_filled_ = 0;
  return Array<std::byte>(std::exchange(incoming_, {}));
}

}  // namespace kiln
