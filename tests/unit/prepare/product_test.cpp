#include "engine/prepare/product.h"

#include <gtest/gtest.h>

namespace kiln {
namespace {

struct Halver {
  static constexpr bool kComparesResults = true;
  struct Inputs {
    int number;
    Unwatched<int> offset = {0};
    bool operator==(const Inputs&) const = default;
  };

  int& calls;

  explicit Halver(int& counter) : calls(counter) {}
  int make(const Inputs& in, const std::stop_token& /*stop*/) const {
    ++calls;
    if (in.number < 0) throw std::invalid_argument("negative");
    return in.number / 2 + in.offset.value;
  }
};

class Products : public testing::Test {
 protected:
  int calls = 0;
  Product<Halver> half{calls};
};

TEST_F(Products, AreMadeAgainOnlyWhenAWatchedInputChanges) {
  EXPECT_EQ(*half.update({8}, {}), 4);
  EXPECT_EQ(*half.update({8, {100}}, {}), 4);
  EXPECT_EQ(calls, 1);
  EXPECT_EQ(*half.update({6, {100}}, {}), 103);
}

TEST_F(Products, KeepTheirPointerWhileTheResultIsEqual) {
  const Shared<int> first = half.update({8}, {});
  EXPECT_EQ(half.update({9}, {}), first);
  EXPECT_EQ(calls, 2);
  EXPECT_NE(half.update({10}, {}), first);
}

TEST_F(Products, AreMadeAgainAfterAFailureEvenFromTheOldInputs) {
  half.update({8}, {});
  EXPECT_THROW(half.update({-1}, {}), std::invalid_argument);
  EXPECT_EQ(*half.update({8}, {}), 4);
  EXPECT_EQ(calls, 3);
}

}  // namespace
}  // namespace kiln
