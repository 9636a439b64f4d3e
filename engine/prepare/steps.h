#pragma once

#include <deque>
#include <future>

#include "engine/base/error.h"
#include "engine/base/stopwatch.h"
#include "engine/device/device.h"
#include "engine/prepare/product.h"
#include "engine/schedule/report.h"

namespace kiln {

// Brings products up to date. It names to the listener, and times, each whose maker has a
// kActivity. Throws when the render was cancelled.
class Steps {
 public:
  Steps(const Device& device, RenderListener& listener, const std::stop_token& stop)
      : device_(device), listener_(listener), stop_(stop) {}

  template <typename Maker>
  auto make(Product<Maker>& product, typename Maker::Inputs inputs) {
    return start(product, std::move(inputs), std::launch::deferred).get();
  }

  // Makes it on another thread, beside whatever this one does until it takes the result.
  template <typename Maker>
  auto start(Product<Maker>& product, typename Maker::Inputs inputs,
             std::launch policy = std::launch::async) {
    double* seconds = nullptr;
    if (product.is_made_from(inputs)) {
      policy = std::launch::deferred;
    } else if constexpr (requires { Maker::kActivity; }) {
      throw_if_stopped(stop_);
      say(Phase::Preparing, Maker::kActivity);
      seconds = &times_.emplace_back(NamedTime{Maker::kActivity, 0}).seconds;
    }
    return std::async(policy,
                      [&product, seconds, stop = stop_, taken = std::move(inputs)]() mutable {
                        const Stopwatch watch;
                        auto result = product.update(std::move(taken), stop);
                        if (seconds != nullptr) *seconds = watch.seconds();
                        return result;
                      });
  }

  void say(Phase phase, const std::string& activity) {
    listener_.on_progress(
        {.phase = phase, .activity = activity, .device_bytes = device_.used_bytes()});
  }
  std::vector<NamedTime> times() const { return {times_.begin(), times_.end()}; }
  const std::stop_token& stop() const { return stop_; }

 private:
  const Device& device_;
  RenderListener& listener_;
  const std::stop_token& stop_;
  std::deque<NamedTime> times_;
};

}  // namespace kiln
