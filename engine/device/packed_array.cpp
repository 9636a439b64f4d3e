#include "engine/device/packed_array.h"

#include <algorithm>

namespace kiln {

std::vector<Packing::Place> Packing::place(std::span<const Run> runs, bool leave_room) {
  std::vector<Place> places(runs.size(), {0, true});
  std::vector<std::pair<size_t, size_t>> taken = {{capacity_, capacity_}};
  size_t total = 0;
  for (size_t i = 0; i < runs.size(); ++i) {
    total += runs[i].count;
    const auto known = firsts_.find(runs[i]);
    if (known == firsts_.end() || runs[i].count == 0) continue;
    places[i] = {known->second, false};
    taken.emplace_back(known->second, known->second + runs[i].count);
  }
  std::ranges::sort(taken);
  std::multimap<size_t, size_t> gaps;  // Where each starts, by its size.
  size_t end = 0;
  for (const auto& [first, past] : taken) {
    if (first > end) gaps.emplace(first - end, end);
    end = past;
  }

  const auto fits = [&](size_t i) {
    if (!places[i].is_new || runs[i].count == 0) return true;
    const auto gap = gaps.lower_bound(runs[i].count);
    if (gap == gaps.end()) return false;
    const auto [size, first] = *gap;
    gaps.erase(gap);
    gaps.emplace(size - runs[i].count, first + runs[i].count);
    places[i].first = first;
    return true;
  };
  if (!std::ranges::all_of(std::views::iota(size_t{0}, runs.size()), fits)) {
    capacity_ = std::max(capacity_, leave_room ? total + total / 2 + 1024 : total);
    for (size_t i = 0, next = 0; i < runs.size(); next += runs[i++].count)
      places[i] = {uint32_t(next), true};
  }
  firsts_.clear();
  for (size_t i = 0; i < runs.size(); ++i) firsts_[runs[i]] = places[i].first;
  return places;
}

}  // namespace kiln
