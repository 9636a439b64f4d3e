#pragma once

#include <functional>
#include <stop_token>

namespace kiln {

// Calls work(0) on this thread and each other index on a thread of its own, then `poll` now and
// then until all are done. A failure stops the rest, and is rethrown.
void run_together(size_t count, const std::function<void(size_t, const std::stop_token&)>& work,
                  const std::function<void()>& poll, const std::stop_token& stop);

}  // namespace kiln
