#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "engine/base/array.h"
#include "engine/base/pipe.h"

namespace kiln {

// Whole messages, in order, to and from another process.
class Channel {
 public:
  explicit Channel(Descriptor pipe);
  ~Channel();  // Drops what has not left yet.
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  // The pieces arrive as one message. From any thread; it never waits for the other side.
  void send(std::vector<Array<std::byte>> pieces);

  // Nothing when no byte came for `seconds`, or when the other side is gone. From one thread.
  std::optional<Array<std::byte>> receive(double seconds);
  bool closed() const { return closed_; }

 private:
  void keep_sending(const std::stop_token& stop);
  bool fill(std::span<std::byte> bytes, size_t& filled, double seconds);

  PipeEnd pipe_;
  bool closed_ = false;
  uint64_t incoming_size_ = 0;
  size_t size_filled_ = 0;
  std::vector<std::byte> incoming_;
  size_t incoming_filled_ = 0;

  std::mutex mutex_;
  std::condition_variable_any queued_;
  std::deque<Array<std::byte>> outgoing_;
  std::jthread sender_;
};

}  // namespace kiln
