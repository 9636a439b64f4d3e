#pragma once

// The one encoding of records, for files and for the worker; see docs/file-format.md.

#include <bit>
#include <cstring>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "engine/base/shared_memory.h"
#include "engine/scene/record.h"

namespace kiln::scene {

static_assert(std::endian::native == std::endian::little);

// Stands in a message for an array that stays in the sender's shared memory.
struct Loan {
  uint64_t id = 0;
  SharedPlace place;
};

class Writer {
 public:
  using Lender = std::function<std::optional<Loan>(const Array<std::byte>&)>;
  explicit Writer(Lender lender = nullptr) : lender_(std::move(lender)) {}

  void word(uint64_t value);
  void bytes(std::span<const std::byte> bytes);
  void text(std::string_view text) { bytes(std::as_bytes(std::span(text))); }
  void array(const Array<std::byte>& array);

  template <typename T>
  void value(const T& value);

  // All that was written. Large arrays are pieces of their own, and were not copied.
  std::vector<Array<std::byte>> finish();

 private:
  std::byte* extend(size_t size);  // By zeros.
  void close_piece();

  Lender lender_;
  std::vector<Array<std::byte>> pieces_;
  std::vector<std::byte> open_;
  size_t used_ = 0;  // Of the open piece.
};

// Throws an Error of kind File for input that does not follow the format.
class Reader {
 public:
  using Borrower = std::function<Array<std::byte>(const Loan&, size_t size)>;
  explicit Reader(Array<std::byte> input, Borrower borrower = nullptr)
      : input_(std::move(input)), borrower_(std::move(borrower)) {}

  uint64_t word();
  std::span<const std::byte> bytes() { return take(word()); }
  std::string_view text();
  Array<std::byte> array();  // A large one shares the input's memory.
  bool at_end() const { return position_ == input_.size(); }

  template <typename T>
  void value(T& value);

  template <typename T>
  T read() {
    T result{};
    value(result);
    return result;
  }

  [[noreturn]] static void unknown(const char* what, std::string_view name);

 private:
  std::span<const std::byte> take(uint64_t size);
  void exactly(void* value, size_t size);
  size_t element_count(size_t size, size_t element_size) const;
  [[noreturn]] void wrong_value() const;

  Array<std::byte> input_;
  Borrower borrower_;
  size_t position_ = 0;
  std::string_view field_;
};

template <typename T>
Array<T> array_cast(const Array<std::byte>& bytes) {
  return {{reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)}, bytes.owner()};
}

template <typename T>
concept RecordList = kIsVector<T> && Record<typename T::value_type>;

template <typename T>
void Writer::value(const T& value) {
  if constexpr (Record<T>) {
    static_assert(lists_every_member<T>(), "Add the new member to its KILN_RECORD list");
    Fields<T>::each([&](const char* name, auto member, auto...) {
      text(name);
      this->value(member(value));
    });
    text("");
  } else if constexpr (RecordList<T>) {
    word(value.size());
    for (const auto& element : value) this->value(element);
  } else if constexpr (kIsArray<T>) {
    array({std::as_bytes(value.span()), value.owner()});
  } else if constexpr (std::is_trivially_copyable_v<T>) {
    bytes(std::as_bytes(std::span(&value, 1)));
  } else {
    static_assert(std::is_trivially_copyable_v<typename T::value_type>);
    bytes(std::as_bytes(std::span(value)));
  }
}

template <typename T>
void Reader::value(T& value) {
  if constexpr (Record<T>) {
    for (std::string_view field = text(); !field.empty(); field = text()) {
      field_ = field;
      bool known = false;
      Fields<T>::each([&](std::string_view name, auto member, auto...) {
        if (name != field) return;
        known = true;
        this->value(member(value));
      });
      if (!known) unknown("field", field);
    }
  } else if constexpr (RecordList<T>) {
    value.clear();
    for (uint64_t count = word(); count > 0; --count) this->value(value.emplace_back());
  } else if constexpr (kIsArray<T>) {
    const Array<std::byte> elements = array();
    element_count(elements.size(), sizeof(typename T::value_type));
    value = array_cast<typename T::value_type>(elements);
  } else if constexpr (std::is_same_v<T, bool>) {
    value = read<uint8_t>() != 0;
  } else if constexpr (std::is_trivially_copyable_v<T>) {
    exactly(&value, sizeof value);
  } else {
    const std::span<const std::byte> elements = bytes();
    const auto* first = reinterpret_cast<const typename T::value_type*>(elements.data());
    value.assign(first, first + element_count(elements.size(), sizeof *first));
  }
}

}  // namespace kiln::scene
