#include "engine/schedule/together.h"

#include <exception>
#include <future>
#include <mutex>
#include <vector>

namespace kiln {

void run_together(size_t count, const std::function<void(size_t, const std::stop_token&)>& work,
                  const std::function<void()>& poll, const std::stop_token& stop) {
  if (count == 1) return work(0, stop);
  std::stop_source halt;
  const std::stop_callback pass_on(stop, [&] { halt.request_stop(); });
  std::exception_ptr failure;
  std::once_flag first_failure;  // Those after it only say that they were stopped.
  const auto guarded = [&](const auto& step) {
    try {
      step();
    } catch (...) {
      std::call_once(first_failure, [&] { failure = std::current_exception(); });
      halt.request_stop();
    }
  };
  std::vector<std::future<void>> others;
  guarded([&] {
    for (size_t index = 1; index < count; ++index) {
      others.push_back(std::async(std::launch::async,
                                  [&, index] { guarded([&] { work(index, halt.get_token()); }); }));
    }
    work(0, halt.get_token());
    for (const std::future<void>& other : others) {
      while (other.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) poll();
    }
  });
  others.clear();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace kiln
