#include "engine/base/files.h"

#include <gmock/gmock.h>

#include <csignal>

#include "engine/base/error.h"
#include "engine/base/install.h"
#include "engine/base/shared_library.h"
#include "tests/unit/base/scratch_folder.h"

namespace kiln {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(AtomicFile, LeavesNoTraceUnlessCommitted) {
  const ScratchFolder folder;
  write_file(folder / "a", "before");
  AtomicFile(folder / "a").write(std::as_bytes(std::span("after")));
  EXPECT_EQ(read_file(folder / "a"), "before");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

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

TEST(Files, FailuresNameThePathAndTheCause) {
  EXPECT_THAT([] { write_file("/dev/full", "text"); },
              ThrowsMessage<Error>(HasSubstr("/dev/full: No space left")));
  EXPECT_THAT([] { write_file("/no/such/file", ""); },
              ThrowsMessage<Error>(HasSubstr("/no/such/file: No such file")));
  EXPECT_THAT([] { read_file("/"); }, ThrowsMessage<Error>(HasSubstr("/: Is a directory")));
}

TEST(Install, IsFoundFromTheRunningProgram) {
  EXPECT_EQ(install_root() / "tests/base_test", std::filesystem::canonical("/proc/self/exe"));
}

TEST(SharedLibrary, FindsFunctionsAndNamesWhatIsMissing) {
  const SharedLibrary maths("libm.so.6");
  double (*function)(double) = nullptr;
  maths.bind(function, "cbrt");
  EXPECT_EQ(function(8), 2);
  EXPECT_THAT([&] { maths.bind(function, "nothing"); },
              ThrowsMessage<Error>(HasSubstr("libm.so.6 lacks nothing")));
  const SharedLibrary missing("libnothing.so");
  EXPECT_FALSE(missing);
  EXPECT_THAT(missing.why_not(), HasSubstr("libnothing.so"));
}

}  // namespace
}  // namespace kiln
