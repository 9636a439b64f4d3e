#include "engine/compiler/cache.h"

#include "engine/base/files.h"
#include "engine/base/shared_folder.h"
#include "tests/unit/compiler/with_cache.h"

namespace kiln::compiler {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;

TEST_F(Cache, TheSecondLoadCompilesNothingAndGivesTheSameCubin) {
  const std::string first = text_of(load());
  EXPECT_THAT(first, testing::StartsWith("\177ELF"));
  EXPECT_THAT(first, HasSubstr(std::string("kiln_") + kernel::info(kStage).name));
  EXPECT_THAT(statuses_.at(0), AllOf(HasSubstr(kernel::info(kStage).name), HasSubstr("sm_86"),
                                     HasSubstr("first use")));
  EXPECT_EQ(entries().size(), 1U);  // Only the stage that was asked for.

  setup_.program = "/no/such/program";  // A warm cache starts no process at all.
  EXPECT_EQ(text_of(load()), first);
  EXPECT_TRUE(statuses_.empty());
}

TEST_F(Cache, EveryPartOfTheKeyCausesAMissThatIsExplained) {
  load();
  const auto expect_miss = [&](const std::string& reason) {
    EXPECT_THAT(status_of_load(), testing::EndsWith("because " + reason));
    EXPECT_THAT(log(), testing::EndsWith("because " + reason + "\n"));
    EXPECT_EQ(status_of_load(), "");
  };
  setup_.source = tiny_source("*values = 2;");
  expect_miss("the kernel source changed");
  setup_.extra_options = {"-DX=1"};
  expect_miss("the compiler options changed");
  gpu_.architecture = 90;
  expect_miss("the cached one is for sm_86");
  LaunchTable tuning;
  tuning.set(90, {{kStage, {96, 200}}}, "");
  write_file(setup_.tuning_file, tuning.to_json());
  expect_miss("the block size or register cap changed");

  Recipe newer = read_kernel(entries().at(0)).value().recipe;
  newer.compiler = "99.0.1";
  EXPECT_FALSE(setup_.cache().find(newer));
  EXPECT_EQ(setup_.cache().why_missing(newer),
            "the compiler changed from " + nvrtc_.version + " to 99.0.1");
}

TEST_F(Cache, ADamagedEntryIsCompiledAgain) {
  const std::string image = text_of(load());
  const fs::path entry = entries().at(0);
  const std::string whole = read_file(entry);
  std::string flipped = whole;
  flipped[100] ^= 1;
  for (const std::string& damaged : {std::string(), whole.substr(0, whole.size() / 2),
                                     whole.substr(0, whole.size() - 1), flipped}) {
    write_file(entry, damaged);
    EXPECT_EQ(text_of(load()), image);
    EXPECT_THAT(statuses_.at(0), HasSubstr("damaged"));
  }
  EXPECT_EQ(status_of_load(), "");
}

TEST_F(Cache, AFileInTheFoldersPlaceIsNoError) {
  setup_.cache_folder = folder_ / "file";
  write_file(setup_.cache_folder, "mine");
  EXPECT_THAT(status_of_load(), HasSubstr("cannot be written"));
  EXPECT_EQ(read_file(setup_.cache_folder), "mine");
}

TEST(CacheLimit, DropsWhatWasUsedLongestAgoAndNothingOfTheUsers) {
  const ScratchFolder folder;
  const KernelCache cache(folder.path(), 35'000);
  write_file(folder / "my.own.file.cubin", std::string(50'000, 'x'));
  std::vector<CompiledKernel> kernels(4);
  for (int index = 0; index < 4; ++index) {
    CompiledKernel& kernel = kernels[index];
    kernel.recipe.stage = "stage" + std::to_string(index);
    kernel.image.assign(10'000, 'k');
    if (index == 3) {
      ASSERT_TRUE(cache.find(kernels[0].recipe));
    }
    cache.store(kernel);
    fs::last_write_time(cache.path_of(kernel.recipe),
                        fs::file_time_type::clock::now() - std::chrono::hours(3 - index));
  }
  EXPECT_TRUE(cache.find(kernels[0].recipe));
  EXPECT_FALSE(cache.find(kernels[1].recipe));
  EXPECT_TRUE(cache.find(kernels[2].recipe));
  EXPECT_TRUE(cache.find(kernels[3].recipe));
  EXPECT_TRUE(fs::exists(folder / "my.own.file.cubin"));
}

}  // namespace
}  // namespace kiln::compiler
