#pragma once

// How the engine decides what an edit outdates.
//
// Each thing that is prepared has a maker, whose struct Inputs is all that its make() can see. A
// Product calls the maker again when the inputs differ from the last ones, and not otherwise. Large
// inputs are Shared, and so compared by their pointers. A maker may keep buffers and smaller
// Products, but holds no other list of what it depends on.

#include <map>
#include <optional>
#include <stop_token>

#include "engine/base/shared.h"
#include "engine/scene/scene.h"

namespace kiln {

// Points `kept` at the value, and keeps the pointer if the value is the one that it had.
template <typename T>
const Shared<std::decay_t<T>>& keep_if_equal(Shared<std::decay_t<T>>& kept, T&& value) {
  if (!kept || *kept != value) kept = share(std::forward<T>(value));
  return kept;
}

// An input whose changes outdate nothing while it is not watched, though the maker reads it.
template <typename T>
struct MaybeWatched {
  T value;
  bool is_watched;

  bool operator==(const MaybeWatched& other) const {
    return is_watched == other.is_watched && (!is_watched || value == other.value);
  }
};

// One that is never watched.
template <typename T>
struct Unwatched {
  T value;

  bool operator==(const Unwatched& /*other*/) const { return true; }
};

// A maker that declares kComparesResults keeps its last result if the new one equals it, which
// spares the products that take it as an input.
template <typename Maker>
class Product {
 public:
  using Inputs = typename Maker::Inputs;
  using Result = decltype(std::declval<Maker&>().make(std::declval<Inputs&>(), std::stop_token()));

  // They go to the maker: the device, and other things that are no inputs.
  template <typename... Services>
  explicit Product(Services&... services) : maker_(services...) {}

  bool is_made_from(const Inputs& inputs) const { return inputs_ && *inputs_ == inputs; }

  // After an exception, the next call makes it again whatever its inputs.
  const Shared<Result>& update(Inputs inputs, const std::stop_token& stop) {
    if (is_made_from(inputs)) return result_;
    inputs_.reset();
    if constexpr (requires { Maker::kComparesResults; }) {
      keep_if_equal(result_, maker_.make(inputs, stop));
    } else {
      result_.reset();
      result_ = share(maker_.make(inputs, stop));
    }
    inputs_ = std::move(inputs);
    return result_;
  }

 private:
  Maker maker_;
  std::optional<Inputs> inputs_;
  Shared<Result> result_;
};

// Keeps only the entries of a map whose keys are among `keys`.
template <typename Map>
void keep_only(Map& map, auto&& keys) {
  Map kept;
  for (const auto& key : keys) kept.insert(map.extract(key));
  map = std::move(kept);
}

}  // namespace kiln
