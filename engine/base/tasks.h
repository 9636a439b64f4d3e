#pragma once

#include <cstddef>
#include <functional>

namespace kiln {

// The cores that this process may run on.
unsigned core_count();

// Calls body(begin, end) on pieces of [0, count), each at most `grain` long, on all cores, and
// returns when all are done. It may be nested. The first exception is rethrown.
void parallel_for(size_t count, size_t grain, const std::function<void(size_t, size_t)>& body);

template <typename Body>
void parallel_for_each(size_t count, size_t grain, const Body& body) {
  parallel_for(count, grain, [&](size_t begin, size_t end) {
    for (size_t index = begin; index < end; ++index) body(index);
  });
}

}  // namespace kiln
