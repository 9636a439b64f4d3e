#include "engine/base/byte_sizes.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "engine/base/error.h"

namespace kiln {

std::string size_text(uint64_t bytes) {
  const int shift = bytes < (1 << 20) ? 10 : 20;
  const uint64_t count = (bytes >> shift) + (bytes % (1U << shift) > 0 ? 1 : 0);
  return std::to_string(count) + (shift == 10 ? " KB" : " MB");
}

uint64_t parse_size(const std::string& text, const std::string& what) {
  std::string tidy;
  for (const unsigned char letter : text) {
    if (std::isspace(letter) == 0) tidy += char(std::tolower(letter));
  }
  double number = 0;
  const auto [end, error] = std::from_chars(tidy.data(), tidy.data() + tidy.size(), number);
  const std::string_view unit(end);
  if (error == std::errc() && number == 0 && unit.empty()) return 0;
  const size_t power = unit.empty() ? std::string::npos : std::string_view("bkmgt").find(unit[0]);
  if (error == std::errc() && power != std::string::npos && number >= 0) {
    const std::string_view rest = unit.substr(1);
    const double bytes = std::ceil(std::ldexp(number, 10 * int(power)));
    if ((rest.empty() || (power > 0 && (rest == "b" || rest == "ib"))) && bytes < 0x1p63)
      return uint64_t(bytes);
  }
  throw Error(ErrorKind::InvalidArgument,
              what + " is \"" + text + "\", but must be a size with its unit, like 8G or 512 MB");
}

}  // namespace kiln
