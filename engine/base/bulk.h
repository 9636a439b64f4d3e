#pragma once

#include <memory>
#include <utility>
#include <vector>

namespace kiln {

// For a large block that will be filled: it then takes far fewer page faults.
void prefer_huge_pages(void* block, size_t bytes);

template <typename T>
struct UnfilledAllocator : std::allocator<T> {
  template <typename U>
  struct rebind {
    using other = UnfilledAllocator<U>;
  };
  T* allocate(size_t count) {
    T* block = std::allocator<T>::allocate(count);
    prefer_huge_pages(block, count * sizeof(T));
    return block;
  }
  template <typename U, typename... Arguments>
  void construct(U* place, Arguments&&... arguments) {
    if constexpr (sizeof...(arguments) > 0)
      std::construct_at(place, std::forward<Arguments>(arguments)...);
  }
};

// A vector of plain data that leaves new elements unset, so that the threads that fill it also
// share the page faults.
template <typename T>
using Bulk = std::vector<T, UnfilledAllocator<T>>;

}  // namespace kiln
