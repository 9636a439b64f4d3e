#include "engine/base/shared_memory.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "engine/base/channel.h"
#include "tests/system/system.h"
#include "tests/unit/base/puppet.h"

namespace kiln {
namespace {

TEST(SharedPool, BlocksStayIntactAndTheirRoomComesBack) {
  SharedPool pool;
  SharedView view(duplicate(pool.descriptor()));
  std::mt19937 random(1);
  std::vector<Array<std::byte>> blocks(20);
  for (int round = 0; round < 300; ++round) {
    const size_t index = random() % blocks.size();
    const auto mark = static_cast<std::byte>(index + 1);
    if (const Array<std::byte>& old = blocks[index]; !old.empty()) {
      const auto seen = view.read(pool.locate(old.data()).value_or(SharedPlace()), old.size());
      ASSERT_EQ(std::ranges::count(seen, mark), old.size());
    }
    blocks[index] = pool.copy(std::vector(kSmallestSharedBytes + random() % 200'000, mark));
  }
  const uint64_t size = pool.locate(blocks[0].data()).value_or(SharedPlace()).segment_size;
  blocks.clear();

  // The gaps have joined again, so a block of the whole segment fits.
  const auto whole = pool.allocate(size);
  EXPECT_EQ(pool.locate(whole.get()).value_or(SharedPlace{1}).segment_start, 0U);

  const Array<std::byte> beyond = pool.copy(std::vector(kSmallestSharedBytes, std::byte{7}));
  const SharedPlace place = pool.locate(beyond.data()).value_or(SharedPlace());
  EXPECT_EQ(place.segment_start, size);
  EXPECT_EQ(view.read(place, 1)[0], std::byte{7});
}

TEST(SharedPool, PacksSmallArraysAndFreesABlockWithItsLast) {
  SharedPool pool;
  SharedView view(duplicate(pool.descriptor()));
  std::vector<Array<std::byte>> arrays(1000);
  for (size_t i = 0; i < arrays.size(); ++i)
    arrays[i] = pool.copy(std::vector(kSmallestPackedBytes + i, static_cast<std::byte>(i)));
  for (size_t i = 0; i < arrays.size(); ++i) {
    const SharedPlace place = pool.locate(arrays[i].data()).value_or(SharedPlace());
    ASSERT_EQ(place.offset % alignof(std::max_align_t), 0);
    ASSERT_EQ(std::ranges::count(view.read(place, arrays[i].size()), static_cast<std::byte>(i)),
              kSmallestPackedBytes + i);
  }
  EXPECT_EQ(arrays[0].owner(), arrays[1].owner());
  const std::weak_ptr<const void> first = arrays.front().owner(), last = arrays.back().owner();
  arrays.resize(1);
  EXPECT_TRUE(last.expired());
  EXPECT_EQ(arrays[0][0], std::byte{0});
  arrays.clear();
  EXPECT_TRUE(first.expired());
}

TEST(SharedPool, IsReadInPlaceByAnotherProcess) {
  SharedPool pool;
  // The odd size of the first segment must not spoil the start of the second.
  const auto first = pool.allocate((size_t{64} << 20) + 4096);
  const Array<std::byte> sevens = pool.copy(std::vector(size_t{1} << 20, std::byte{7}));
  const SharedPlace place = pool.locate(sevens.data()).value_or(SharedPlace());
  ProcessOptions options = puppet({"count-sevens"});
  for (const uint64_t number :
       {place.segment_start, place.segment_size, place.offset, sevens.size()})
    options.command.push_back(std::to_string(number));
  options.passed_descriptors = {pool.descriptor()};
  EXPECT_EQ(run_process(options).output, std::to_string(sevens.size()));
}

TEST(Channel, SendsWithoutWaitingAndDeliversWholeMessages) {
  auto [near, far] = make_pipe();
  auto sender = std::make_unique<Channel>(std::move(near));
  Channel receiver(std::move(far));
  EXPECT_FALSE(receiver.receive(0));
  const Array<std::byte> large = std::vector(size_t{8} << 20, std::byte{1});
  sender->send({large, {std::byte{2}}});
  sender->send({{std::byte{3}}});

  const auto next = [&] { return receiver.receive(60).value_or(Array<std::byte>()); };
  const Array<std::byte> first = next();
  ASSERT_EQ(first.size(), large.size() + 1);
  EXPECT_EQ(first[large.size()], std::byte{2});
  EXPECT_EQ(next().size(), 1);
  EXPECT_FALSE(receiver.closed());
  sender.reset();
  EXPECT_TRUE(next().empty());
  EXPECT_TRUE(receiver.closed());
}

}  // namespace
}  // namespace kiln
