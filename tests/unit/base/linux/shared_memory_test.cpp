#include "engine/base/shared_memory.h"

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

namespace kiln {
namespace {

struct stat file_of(const SharedPool& pool) {
  struct stat status{};
  fstat(pool.descriptor(), &status);
  return status;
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

TEST(SharedPool, GivesAllMemoryBackToTheSystem) {
  SharedPool pool;
  std::vector<Array<std::byte>> arrays;
  for (size_t i = 0; i < 1000; ++i)
    arrays.push_back(pool.copy(std::vector(kSmallestPackedBytes + 40 * i, std::byte{1})));
  const auto blocks_of_all = file_of(pool).st_blocks;
  arrays.resize(1);
  EXPECT_GT(file_of(pool).st_blocks, 0);
  EXPECT_LT(file_of(pool).st_blocks, blocks_of_all / 2);
  arrays.clear();
  EXPECT_EQ(file_of(pool).st_blocks, 0);
}

}  // namespace
}  // namespace kiln
