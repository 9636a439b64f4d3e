#include "engine/base/tasks.h"

#include <sched.h>

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

// TBB would clash with Blender's copy when the library runs inside Blender's process.

namespace kiln {
namespace {

struct Loop {
  const std::function<void(size_t, size_t)>& body;
  size_t count;
  size_t grain;
  size_t next = 0;
  size_t running = 0;
  std::exception_ptr failure = nullptr;
};

class Pool {
 public:
  Pool() {
    for (unsigned i = 1; i < core_count(); ++i) std::thread([this] { serve(); }).detach();
  }

  void run(Loop& loop) {
    std::unique_lock lock(mutex_);
    open_.push_back(&loop);
    work_arrived_.notify_all();
    while (loop.next < loop.count) run_piece(loop, lock);
    loop_finished_.wait(lock, [&] { return loop.running == 0; });
  }

 private:
  [[noreturn]] void serve() {
    std::unique_lock lock(mutex_);
    while (true) {
      work_arrived_.wait(lock, [&] { return !open_.empty(); });
      run_piece(*open_.back(), lock);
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
    try {
      loop.body(begin, end);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    if (failure && !loop.failure) loop.failure = failure;
    if (--loop.running == 0) loop_finished_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable work_arrived_;
  std::condition_variable loop_finished_;
  std::vector<Loop*> open_;
};

}  // namespace

unsigned core_count() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return std::max(1U, std::thread::hardware_concurrency());
}

void parallel_for(size_t count, size_t grain, const std::function<void(size_t, size_t)>& body) {
  if (count == 0) return;
  if (count <= grain) return body(0, count);
  // Never destroyed: a host that exits during a render must not wait for these threads.
  static Pool& pool = *new Pool;
  Loop loop{body, count, grain};
  pool.run(loop);
  if (loop.failure) std::rethrow_exception(loop.failure);
}

}  // namespace kiln
