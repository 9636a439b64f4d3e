#include "engine/base/tasks.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <span>
#include <stdexcept>
#include <thread>
#include <vector>

namespace kiln {
namespace {

// Splits unevenly, so that threads run out of their own work and help with others'.
void visit(std::span<int> items, const int* failing = nullptr) {
  if (items.size() == 1) {
    if (items.data() == failing) throw std::runtime_error("this item");
    ++items[0];
    return;
  }
  const size_t cut = 1 + items.size() / 5;
  parallel_for_each(2, 1, [&](size_t side) {
    visit(side == 0 ? items.first(cut) : items.subspan(cut), failing);
  });
}

TEST(Tasks, NestedLoopsOfSeveralThreadsRunEachPieceOnce) {
  std::vector<std::vector<int>> visits(4, std::vector<int>(20000));
  std::atomic<size_t> visited = 0;
  std::vector<std::jthread> callers;
  callers.reserve(visits.size());
  for (std::vector<int>& own : visits) {
    callers.emplace_back([&] {
      visit(own);
      visited += std::ranges::count(own, 1);
    });
  }
  callers.clear();
  EXPECT_EQ(visited, 80000);
}

TEST(Tasks, AFailureDeepInsideReachesTheCaller) {
  std::vector<int> visits(5000);
  for (const size_t failing : {0, 1234, 4999})
    EXPECT_THROW(visit(visits, &visits[failing]), std::runtime_error);
}

}  // namespace
}  // namespace kiln
