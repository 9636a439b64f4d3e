#include "engine/exr/module/samples.h"

#include <algorithm>
#include <charconv>
#include <sstream>

namespace kiln::exr_module {
namespace {

std::optional<uint64_t> whole_number(const std::string& text) {
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::string count_key(const std::string& layer) { return "cycles." + layer + ".samples"; }
std::string own_key(const std::string& layer, const char* field) {
  return "kiln." + layer + "." + field;
}

}  // namespace

Samples Samples::read(const OIIO::ImageSpec& spec, const std::string& layer) {
  const auto own = [&](const char* field) -> std::string {
    return spec.get_string_attribute(own_key(layer, field));
  };
  Samples samples;
  samples.count = whole_number(spec.get_string_attribute(count_key(layer))).value_or(0);
  samples.of_frame = whole_number(own("frame_samples")).value_or(0);
  samples.scene = own("scene");
  if (const std::optional<uint64_t> first = whole_number(own("sample_offset"))) {
    // Adaptive sampling and a time limit may have ended it before its share was taken.
    const uint64_t share = std::max(whole_number(own("part_samples")).value_or(0), samples.count);
    samples.ranges = {{whole_number(own("seed")).value_or(0), *first, *first + share}};
  }
  std::istringstream listed(own("sample_ranges"));
  for (Range range = {}; listed >> range.seed >> range.first >> range.end;)
    samples.ranges.push_back(range);
  return samples;
}

void Samples::write(OIIO::ImageSpec& spec, const std::string& layer) const {
  if (spec.find_attribute(count_key(layer)) == nullptr) return;
  spec.attribute(count_key(layer), std::to_string(count));
  for (const char* field : {"sample_offset", "part_samples", "sample_ranges"})
    spec.extra_attribs.remove(own_key(layer, field));
  if (ranges.size() == 1 && ranges[0].end - ranges[0].first == count) {
    spec.attribute(own_key(layer, "sample_offset"), std::to_string(ranges[0].first));
    spec.attribute(own_key(layer, "seed"), std::to_string(ranges[0].seed));
  } else if (!ranges.empty()) {
    std::ostringstream listed;
    for (const auto& [seed, first, end] : ranges)
      listed << seed << ' ' << first << ' ' << end << ' ';
    spec.attribute(own_key(layer, "sample_ranges"), listed.str());
  }
}

std::optional<uint64_t> Samples::first_shared_with(const Samples& other) const {
  for (const Range& a : ranges) {
    for (const Range& b : other.ranges) {
      if (a.seed == b.seed && a.first < b.end && b.first < a.end) return std::max(a.first, b.first);
    }
  }
  return std::nullopt;
}

void Samples::add(const Samples& other) {
  count += other.count;
  of_frame = std::max(of_frame, other.of_frame);
  std::vector<Range> all = std::exchange(ranges, {});
  all.insert(all.end(), other.ranges.begin(), other.ranges.end());
  std::ranges::sort(all);
  for (const Range& range : all) {
    if (!ranges.empty() && ranges.back().seed == range.seed && ranges.back().end == range.first) {
      ranges.back().end = range.end;
    } else {
      ranges.push_back(range);
    }
  }
}

std::string Samples::missing() const {
  // Parts that differ in their seeds do not divide one sequence.
  if (ranges.empty() || ranges.front().seed != ranges.back().seed) return "";
  std::string text;
  uint64_t next = 0;
  const auto reach = [&](uint64_t first) {
    if (next < first)
      text +=
          (text.empty() ? "" : ", ") + std::to_string(next) + " to " + std::to_string(first - 1);
  };
  for (const Range& range : ranges) {
    reach(range.first);
    next = range.end;
  }
  reach(of_frame);
  return text;
}

}  // namespace kiln::exr_module
