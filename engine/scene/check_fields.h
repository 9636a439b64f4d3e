#pragma once

// Checks a record's numbers against the ranges in its field list.

#include <array>
#include <string>

#include "engine/scene/record.h"

namespace kiln::scene {

[[noreturn]] void refuse(const std::string& item, const std::string& reason);
void check_number(const std::string& item, const char* field, double value,
                  Range range = {-kAny, kAny});

template <typename T>
inline constexpr bool kIsFloats = false;
template <size_t N>
inline constexpr bool kIsFloats<std::array<float, N>> = true;

// Throws, naming `item`, unless the record's numbers are finite and within their ranges.
template <Record T>
void check_fields(const std::string& item, const T& record) {
  Fields<T>::each([&](const char* name, auto member, auto... range) {
    const auto& value = member(record);
    using Value = std::remove_cvref_t<decltype(value)>;
    if constexpr (std::is_enum_v<Value>) {
      static_assert(sizeof...(range) == 1, "Give the enumeration's last value");
      check_number(item, name, static_cast<std::underlying_type_t<Value>>(value), range...);
    } else if constexpr (kIsFloats<Value>) {
      for (const float element : value) check_number(item, name, element, range...);
    } else if constexpr (std::is_floating_point_v<Value> || sizeof...(range) == 1) {
      check_number(item, name, value, range...);
    }
  });
}

}  // namespace kiln::scene
