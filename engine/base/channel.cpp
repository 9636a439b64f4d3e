#include "engine/base/channel.h"

namespace kiln {

Channel::Channel(Descriptor pipe)
    : pipe_(std::move(pipe)),
      sender_([this](const std::stop_token& stop) { keep_sending(stop); }) {}

Channel::~Channel() { pipe_.shut(); }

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
    if (!pipe_.send(piece.span())) return;
  }
}

bool Channel::fill(std::span<std::byte> bytes, size_t& filled, double seconds) {
  while (filled < bytes.size() && !closed_) {
    const std::optional<size_t> count = pipe_.receive(bytes.subspan(filled), seconds);
    if (count == 0) return false;
    closed_ = !count;
    filled += count.value_or(0);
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
