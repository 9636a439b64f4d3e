#include "engine/device/packed_array.h"

#include <gtest/gtest.h>

#include <random>

#include "engine/backend/cpu/cpu_device.h"

namespace kiln {
namespace {

using Numbers = Bulk<uint32_t>;

constexpr size_t kMoreThanOneTransfer = 5000000;

class PackedArrays : public testing::Test {
 protected:
  // Returns how many runs it uploaded.
  size_t update(bool leave_room) {
    std::vector<Packing::Run> runs;
    for (const Shared<Numbers>& part : parts) runs.push_back({part, 0, part->size()});
    size_t uploaded = 0;
    const auto places =
        array_.update(runs, leave_room, [&](size_t i, size_t first, auto out, const auto&) {
          if (fails) throw std::runtime_error("cancelled");
          uploaded += first == 0 ? 1 : 0;
          return copy_from(*parts[i], first, out);
        });
    for (size_t i = 0; i < parts.size(); ++i)
      EXPECT_TRUE(std::equal(parts[i]->begin(), parts[i]->end(), array_.data() + places[i].first));
    return uploaded;
  }

  Shared<Numbers> part_of(size_t count) {
    Numbers numbers(count);
    for (uint32_t& number : numbers) number = ++made_;
    return share(std::move(numbers));
  }

  std::vector<Shared<Numbers>> parts;
  bool fails = false;

 private:
  std::unique_ptr<Device> device_ = open_cpu_device();
  PackedArray<uint32_t> array_{*device_, "a test"};
  uint32_t made_ = 0;
};

TEST_F(PackedArrays, HoldEveryRunThroughRandomEdits) {
  std::mt19937 random(5);
  for (int edit = 0; edit < 400; ++edit) {
    if (!parts.empty() && random() % 5 < 2)
      parts.erase(parts.begin() + long(random() % parts.size()));
    if (random() % 2 == 0) parts.push_back(part_of(random() % 900));
    if (edit == 390) parts.push_back(part_of(kMoreThanOneTransfer));
    update(edit % 2 == 0);
  }
}

TEST_F(PackedArrays, PutARunInThePlaceOfOneOfItsSize) {
  parts = {part_of(50), part_of(70), part_of(20)};
  EXPECT_EQ(update(false), 3);
  parts[1] = part_of(70);
  EXPECT_EQ(update(false), 1);
  parts[1] = part_of(71);
  EXPECT_EQ(update(true), 3);
  parts.push_back(part_of(500));
  EXPECT_EQ(update(true), 1);
}

TEST_F(PackedArrays, UploadAllAgainAfterAFailure) {
  parts = {part_of(50), part_of(70)};
  update(true);
  parts.push_back(part_of(5));
  fails = true;
  EXPECT_THROW(update(true), std::runtime_error);
  fails = false;
  EXPECT_EQ(update(true), 3);
}

}  // namespace
}  // namespace kiln
