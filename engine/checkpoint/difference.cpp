// Names the first part in which two fingerprints differ.

#include <map>
#include <ranges>
#include <set>

#include "engine/checkpoint/fingerprint.h"

namespace kiln::checkpoint {

std::string first_difference(const Fingerprint& before, const Fingerprint& now) {
  const auto is_setting = [](const Part& part) { return part.name.starts_with("the setting "); };
  std::map<std::string_view, uint64_t> left;
  for (const Part& part : before) left[part.name] = part.hash;
  std::set<std::string_view> unchecked;
  if (!left.contains(kLaterFields)) {
    unchecked.insert(kLaterFields);
    for (const std::string_view name : now | std::views::transform(&Part::name)) {
      if (name.starts_with(kCageMark)) unchecked.insert({name, name.substr(kCageMark.size())});
    }
  }
  for (const Part& part : now) {
    const auto old = left.extract(part.name);
    if (unchecked.contains(part.name)) continue;
    if (!old && !is_setting(part)) return part.name + " is new";
    if (!old || old.mapped() != part.hash) return part.name + " has changed";
  }
  for (const Part& part : before) {
    if (left.contains(part.name))
      return part.name + (is_setting(part) ? " has changed" : " is gone");
  }
  return "";
}

}  // namespace kiln::checkpoint
