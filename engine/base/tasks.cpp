#include "engine/base/tasks.h"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

// TBB would clash with Blender's copy when the library runs inside Blender's process.

namespace kiln {
namespace {

struct Loop {
  const std::function<void(size_t, size_t)>& body;
  size_t count;
  size_t grain;
  const Loop* outer;  // The loop whose body began this one.
  size_t next = 0;
  size_t running = 0;
  std::exception_ptr failure = nullptr;

  bool is_within(const Loop& other) const {
    return this == &other || (outer != nullptr && outer->is_within(other));
  }
};

thread_local const Loop* current_loop = nullptr;

class Pool {
 public:
  Pool() {
    for (unsigned i = 1; i < core_count(); ++i) std::thread([this] { serve(); }).detach();
  }

  void run(Loop& loop) {
    std::unique_lock lock(mutex_);
    open_.push_back(&loop);
    changed_.notify_all();
    while (loop.next < loop.count) run_piece(loop, lock);
    // It helps with what it waits for. Other work could hold it up, or need a lock that it has.
    while (loop.running > 0) {
      const auto inner =
          std::ranges::find_if(open_, [&](const Loop* open) { return open->is_within(loop); });
      if (inner == open_.end()) {
        changed_.wait(lock);
      } else {
        run_piece(**inner, lock);
      }
    }
  }

 private:
  [[noreturn]] void serve() {
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [&] { return !open_.empty(); });
      run_piece(*open_.front(), lock);  // In a recursion, the oldest has the most work.
    }
  }

  void run_piece(Loop& loop, std::unique_lock<std::mutex>& lock) {
    const size_t begin = loop.next;
    const size_t end = loop.next = std::min(loop.count, begin + loop.grain);
    if (end == loop.count) std::erase(open_, &loop);
    if (loop.failure) return;
    ++loop.running;
    lock.unlock();
    std::exception_ptr failure;
    const Loop* before = std::exchange(current_loop, &loop);
    try {
      loop.body(begin, end);
    } catch (...) {
      failure = std::current_exception();
    }
    current_loop = before;
    lock.lock();
    if (failure && !loop.failure) loop.failure = failure;
    if (--loop.running == 0 && loop.next == loop.count) changed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable changed_;  // A loop has begun or ended.
  std::vector<Loop*> open_;
};

}  // namespace

void parallel_for(size_t count, size_t grain, const std::function<void(size_t, size_t)>& body) {
  if (count == 0) return;
  if (count <= grain) return body(0, count);
  // Never destroyed: a host that exits during a render must not wait for these threads.
  static Pool& pool = *new Pool;
  Loop loop{body, count, grain, current_loop};
  pool.run(loop);
  if (loop.failure) std::rethrow_exception(loop.failure);
}

}  // namespace kiln
