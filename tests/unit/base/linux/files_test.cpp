#include "engine/base/files.h"

#include <gmock/gmock.h>

#include <csignal>

#include "engine/base/error.h"
#include "tests/unit/base/puppet.h"
#include "tests/unit/base/scratch_folder.h"

namespace kiln {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(AtomicFile, LeavesNoTraceWhenItsProcessIsEnded) {
  const ScratchFolder folder;
  write_file(folder / "a", "before");
  const auto write_until = [&](int signal) {
    remove_partial_files_on_signals();
    AtomicFile file(folder / "a");
    file.write(std::as_bytes(std::span("after")));
    (void)raise(signal);
  };
  EXPECT_EXIT(write_until(SIGTERM), testing::KilledBySignal(SIGTERM), "");
  EXPECT_EQ(read_file(folder / "a"), "before");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(AtomicFile, WritesThroughALink) {
  const ScratchFolder folder;
  write_file(folder / "a", "before");
  std::filesystem::create_symlink("a", folder / "link");
  write_file(folder / "link", "after");
  EXPECT_EQ(read_file(folder / "a"), "after");
}

TEST(Files, AFullDiskAndAFolderAreNamed) {
  EXPECT_THAT([] { write_file("/dev/full", "text"); },
              ThrowsMessage<Error>(HasSubstr("/dev/full: No space left")));
  EXPECT_THAT([] { read_file("/"); }, ThrowsMessage<Error>(HasSubstr("/: Is a directory")));
}

TEST(Process, RunsAProgramThatLostItsExecutableBit) {
  const ScratchFolder folder;
  std::filesystem::copy_file(puppet_file(), folder / "puppet");
  std::filesystem::permissions(folder / "puppet", std::filesystem::perms::owner_read);
  EXPECT_EQ(run_process({.command = {folder / "puppet", "print", "ran"}}).output, "[ran]");
}

}  // namespace
}  // namespace kiln
