#include "engine/scene/check_fields.h"

#include <charconv>
#include <cmath>

#include "engine/base/error.h"

namespace kiln::scene {
namespace {

std::string decimal(double value) {
  std::array<char, 32> digits{};
  const int precision = value == std::floor(value) ? 15 : 6;
  return {digits.data(),
          std::to_chars(digits.begin(), digits.end(), value, std::chars_format::general, precision)
              .ptr};
}

}  // namespace

void refuse(const std::string& item, const std::string& reason) {
  throw Error(ErrorKind::InvalidArgument, item + ": " + reason);
}

void check_number(const std::string& item, const char* field, double value, Range range) {
  if (!std::isfinite(value)) refuse(item, std::string(field) + " is not a finite number");
  if (value >= range.low && value <= range.high) return;
  const std::string bound =
      value < range.low ? "at least " + decimal(range.low) : "at most " + decimal(range.high);
  refuse(item, std::string(field) + " is " + decimal(value) + ", but must be " + bound);
}

}  // namespace kiln::scene
