#pragma once

#include <memory>
#include <utility>

namespace kiln {

// A value that never changes, so that equal pointers mean equal contents.
template <typename T>
using Shared = std::shared_ptr<const T>;

template <typename T>
Shared<T> share(T value) {
  return std::make_shared<const T>(std::move(value));
}

}  // namespace kiln
