#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace kiln {

// Immutable elements with shared ownership, so that a scene is copied without its bulk data.
template <typename T>
class Array {
 public:
  using value_type = T;

  Array() = default;
  Array(std::span<const T> elements, std::shared_ptr<const void> owner)
      : elements_(elements), owner_(std::move(owner)) {}
  Array(std::vector<T> elements) {  // NOLINT(google-explicit-constructor)
    auto owner = std::make_shared<const std::vector<T>>(std::move(elements));
    elements_ = *owner;
    owner_ = std::move(owner);
  }
  Array(std::initializer_list<T> elements) : Array(std::vector<T>(elements)) {}

  const T* data() const { return elements_.data(); }
  size_t size() const { return elements_.size(); }
  bool empty() const { return elements_.empty(); }
  const T& operator[](size_t index) const { return elements_[index]; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size(); }
  std::span<const T> span() const { return elements_; }
  const std::shared_ptr<const void>& owner() const { return owner_; }

  bool operator==(const Array& other) const {
    return size() == other.size() && (data() == other.data() || std::ranges::equal(*this, other));
  }

 private:
  std::span<const T> elements_;
  std::shared_ptr<const void> owner_;
};

}  // namespace kiln
