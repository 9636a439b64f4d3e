#include "engine/base/files.h"

#include <gmock/gmock.h>

#include "engine/base/error.h"
#include "engine/base/install.h"
#include "engine/base/open_file.h"
#include "engine/base/scratch_file.h"
#include "engine/base/shared_library.h"
#include "tests/system/system.h"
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

TEST(Files, FailuresNameThePathAndTheCause) {
  EXPECT_THAT([] { write_file("/no/such/file", ""); },
              ThrowsMessage<Error>(HasSubstr("/no/such/file: No such file")));
  EXPECT_THAT([] { read_file("/"); }, ThrowsMessage<Error>(HasSubstr("Cannot read /: ")));
}

TEST(AtomicFile, ReplacesAFileThatIsBeingRead) {
  const ScratchFolder folder;
  write_file(folder / "a", "before");
  InputFile reader(folder / "a");
  write_file(folder / "a", "after");
  std::string text(6, ' ');
  reader.read(std::as_writable_bytes(std::span(text)));
  EXPECT_EQ(text, "before");
  EXPECT_EQ(read_file(folder / "a"), "after");
}

TEST(AtomicFile, DoesNotReplaceAFolder) {
  const ScratchFolder folder;
  ASSERT_TRUE(make_writable_folder(folder / "a"));
  EXPECT_THROW(write_file(folder / "a", "text"), Error);
  EXPECT_TRUE(is_folder(folder / "a"));
  EXPECT_EQ(list_folder(folder.path()).size(), 1U);
}

TEST(Files, WorkAtALongPathInAnyScript) {
  const ScratchFolder folder;
  const std::filesystem::path file = folder.deep() / "共有.txt", other = folder.deep() / "b";
  write_file(file, "one");
  append_to_file(file, " two");
  EXPECT_EQ(read_file(path_for_library(file)), "one two");
  EXPECT_EQ(status_of(file).value_or(FileStatus()).bytes, 7U);
  EXPECT_TRUE(is_same_file(file, folder.deep() / "." / "共有.txt"));
  EXPECT_FALSE(is_same_file(file, other));
  EXPECT_TRUE(rename_file(file, other));
  EXPECT_EQ(list_folder(folder.deep()), std::vector{other});
  EXPECT_TRUE(touch_file(other));
  EXPECT_LT(abs(status_of(other).value_or(FileStatus()).changed - std::chrono::system_clock::now()),
            std::chrono::minutes(10));
  EXPECT_TRUE(remove_file(other));
  EXPECT_FALSE(status_of(other));
}

TEST(OpenFile, HasOneClaimAtATimeWhichHindersNoReader) {
  const ScratchFolder folder;
  write_file(folder / "a", "text");
  std::optional<OpenFile> first(std::in_place, folder / "a");
  OpenFile second(folder / "a");
  EXPECT_TRUE(first->claim());
  EXPECT_FALSE(second.claim());
  EXPECT_EQ(read_file(folder / "a"), "text");
  first.reset();
  EXPECT_TRUE(second.claim());
}

TEST(ScratchFile, OpensByNameAndKeepsItsPathToItself) {
  const ScratchFile file;
  append_to_file(file.path(), "text");
  EXPECT_EQ(read_file(file.path()), "text");
  file.discard();
  EXPECT_EQ(status_of(file.path()).value_or(FileStatus()).bytes, 0U);
  EXPECT_NE(ScratchFile().path(), file.path());
}

TEST(Install, IsFoundFromTheRunningProgram) {
  EXPECT_EQ(file_of_this_code().stem(), "base_test");
  EXPECT_TRUE(is_same_file(install_root(), KILN_BUILD_FOLDER));
}

TEST(SharedLibrary, FindsFunctionsAndNamesWhatIsMissing) {
  const SharedLibrary maths(system_words().maths_library);
  double (*function)(double) = nullptr;
  maths.bind(function, "cbrt");
  EXPECT_EQ(function(8), 2);
  EXPECT_THAT([&] { maths.bind(function, "nothing"); },
              ThrowsMessage<Error>(
                  HasSubstr(system_words().maths_library + std::string(" lacks nothing"))));
  const SharedLibrary missing("libnothing.so");
  EXPECT_FALSE(missing);
  EXPECT_THAT(missing.why_not(), HasSubstr("libnothing.so"));
}

}  // namespace
}  // namespace kiln
