#include "engine/scene/encoding.h"

#include <algorithm>
#include <utility>

#include "engine/base/error.h"

namespace kiln::scene {
namespace {

constexpr uint64_t kLent = uint64_t{1} << 63;  // In an array's size.
constexpr size_t kMostSpareBytes = 4096;

size_t padding_after(size_t size) { return -size % sizeof(uint64_t); }

}  // namespace

void Writer::word(uint64_t value) { std::memcpy(extend(sizeof value), &value, sizeof value); }

void Writer::bytes(std::span<const std::byte> bytes) {
  word(bytes.size());
  std::ranges::copy(bytes, extend(bytes.size() + padding_after(bytes.size())));
}

void Writer::array(const Array<std::byte>& array) {
  const bool may_lend = lender_ && array.size() >= kSmallestPackedBytes;
  if (const std::optional<Loan> loan = may_lend ? lender_(array) : std::nullopt) {
    word(array.size() | kLent);
    return value(*loan);
  }
  if (array.size() < kSmallestSharedBytes) return bytes(array.span());
  word(array.size());
  close_piece();
  pieces_.push_back(array);
  extend(padding_after(array.size()));
}

std::vector<Array<std::byte>> Writer::finish() {
  close_piece();
  return std::exchange(pieces_, {});
}

// Keeps spare room, so that most fields are written without resizing the vector.
std::byte* Writer::extend(size_t size) {
  if (size > open_.size() - used_) open_.resize(used_ + size + std::min(used_, kMostSpareBytes));
  return open_.data() + std::exchange(used_, used_ + size);
}

void Writer::close_piece() {
  open_.resize(std::exchange(used_, 0));
  pieces_.emplace_back(std::exchange(open_, {}));
}

std::span<const std::byte> Reader::take(uint64_t size) {
  const size_t left = input_.size() - position_;
  if (size > left || size + padding_after(size) > left) {
    throw Error(ErrorKind::File, "it ends too early");
  }
  const std::span<const std::byte> taken = input_.span().subspan(position_, size);
  position_ += size + padding_after(size);
  return taken;
}

uint64_t Reader::word() {
  uint64_t value = 0;
  std::memcpy(&value, take(sizeof value).data(), sizeof value);
  return value;
}

std::string_view Reader::text() {
  const std::span<const std::byte> letters = bytes();
  return {reinterpret_cast<const char*>(letters.data()), letters.size()};
}

Array<std::byte> Reader::array() {
  const uint64_t size = word();
  if ((size & kLent) != 0 && borrower_) {
    Loan loan;
    exactly(&loan, sizeof loan);
    return borrower_(loan, size & ~kLent);
  }
  const std::span<const std::byte> elements = take(size);
  if (size == 0) return {};
  if (size >= kSmallestSharedBytes) return {elements, input_.owner()};
  return std::vector(elements.begin(), elements.end());
}

void Reader::exactly(void* value, size_t size) {
  const std::span<const std::byte> stored = bytes();
  if (stored.size() != size) wrong_value();
  std::memcpy(value, stored.data(), size);
}

size_t Reader::element_count(size_t size, size_t element_size) const {
  if (size % element_size != 0) wrong_value();
  return size / element_size;
}

void Reader::wrong_value() const {
  throw Error(ErrorKind::File, "the field \"" + std::string(field_) + "\" has the wrong size");
}

void Reader::unknown(const char* what, std::string_view name) {
  throw Error(ErrorKind::File, std::string("the ") + what + " \"" +
                                   std::string(name.substr(0, 64)) + "\" needs a newer Kiln");
}

}  // namespace kiln::scene
