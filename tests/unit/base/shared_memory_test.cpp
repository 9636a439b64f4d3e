#include "engine/base/shared_memory.h"

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <random>

#include "engine/base/channel.h"

namespace kiln {
namespace {

struct stat status_of(const SharedPool& pool) {
  struct stat status{};
  fstat(pool.descriptor(), &status);
  return status;
}

TEST(SharedPool, BlocksStayIntactAndAllMemoryComesBack) {
  SharedPool pool;
  SharedView view(Descriptor(dup(pool.descriptor())));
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
  EXPECT_GT(status_of(pool).st_blocks, 0);
  blocks.clear();
  EXPECT_EQ(status_of(pool).st_blocks, 0);

  // The gaps have joined again, so a block of the whole file fits.
  const auto size = status_of(pool).st_size;
  const auto whole = pool.allocate(size);
  EXPECT_EQ(status_of(pool).st_size, size);

  const Array<std::byte> beyond = pool.copy(std::vector(kSmallestSharedBytes, std::byte{7}));
  const SharedPlace place = pool.locate(beyond.data()).value_or(SharedPlace());
  EXPECT_EQ(place.segment_start, size);
  EXPECT_EQ(view.read(place, 1)[0], std::byte{7});
}

TEST(SharedPool, AForkedChildLeavesTheFileAlone) {
  SharedPool pool;
  const std::vector large(kSmallestSharedBytes, std::byte{7});
  const std::vector small(kSmallestPackedBytes, std::byte{7});
  Array<std::byte> kept = pool.copy(large);
  const pid_t child = fork();
  if (child == 0) {
    const bool shares =
        pool.locate(pool.copy(large).data()) || pool.locate(pool.copy(small).data());
    kept = {};
    _exit(shares ? 1 : 0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_TRUE(std::ranges::equal(kept, large));
  EXPECT_TRUE(pool.locate(pool.copy(small).data()));
}

TEST(SharedPool, PacksSmallArraysAndFreesABlockWithItsLast) {
  SharedPool pool;
  SharedView view(Descriptor(dup(pool.descriptor())));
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
  const auto blocks_of_all = status_of(pool).st_blocks;
  arrays.resize(1);
  EXPECT_LT(status_of(pool).st_blocks, blocks_of_all / 2);
  EXPECT_EQ(arrays[0][0], std::byte{0});
  arrays.clear();
  EXPECT_EQ(status_of(pool).st_blocks, 0);
}

TEST(SharedPool, UsesTheHeapUnderAFileSizeLimit) {
  const auto allocate_under_limit = [] {
    const rlimit limit{1 << 20, 1 << 20};
    setrlimit(RLIMIT_FSIZE, &limit);
    SharedPool pool;
    const auto block = pool.allocate(2 << 20);
    _exit(block && !pool.locate(block.get()) ? 0 : 1);
  };
  EXPECT_EXIT(allocate_under_limit(), testing::ExitedWithCode(0), "");
}

TEST(Channel, SendsWithoutWaitingAndDeliversWholeMessages) {
  auto [near, far] = make_socket_pair();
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
