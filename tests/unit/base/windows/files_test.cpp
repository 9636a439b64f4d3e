#include "engine/base/files.h"

#include <gmock/gmock.h>

#include <thread>

#include "engine/base/error.h"
#include "engine/base/shared_library.h"
#include "engine/base/windows/api.h"
#include "tests/system/system.h"
#include "tests/unit/base/scratch_folder.h"

namespace kiln::windows {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

// As most picture viewers, and C's fopen(), do.
Descriptor open_selfishly(const fs::path& path) {
  return owned(
      CreateFileW(path.c_str(), GENERIC_READ, FILE_SHARE_READ, nullptr, OPEN_EXISTING, 0, nullptr));
}

TEST(AtomicFile, WaitsForAProgramThatOnlyGlances) {
  const ScratchFolder folder;
  write_file(folder / "a", "before");
  const std::jthread scanner([file = open_selfishly(folder / "a")]() mutable {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    file = Descriptor();
  });
  write_file(folder / "a", "after");
  EXPECT_EQ(read_file(folder / "a"), "after");
}

TEST(AtomicFile, KeepsBothFilesWhileAViewerHoldsTheOldOne) {
  const ScratchFolder folder;
  write_file(folder / "a.exr", "before");
  write_file(folder / "a (2).exr", "the user's");
  const Descriptor viewer = open_selfishly(folder / "a.exr");
  EXPECT_THAT([&] { write_file(folder / "a.exr", "after"); },
              ThrowsMessage<Error>(AllOf(HasSubstr("another program"), HasSubstr("a (3).exr"))));
  EXPECT_EQ(read_file(folder / "a.exr"), "before");
  EXPECT_EQ(read_file(folder / "a (2).exr"), "the user's");
  EXPECT_EQ(read_file(folder / "a (3).exr"), "after");
  EXPECT_EQ(list_folder(folder.path()).size(), 3U);
}

TEST(AtomicFile, LeavesAReadOnlyFileAlone) {
  const ScratchFolder folder;
  const fs::path path = folder / "a";
  write_file(path, "before");
  SetFileAttributesW(path.c_str(), FILE_ATTRIBUTE_READONLY);
  EXPECT_THAT([&] { write_file(path, "after"); }, ThrowsMessage<Error>(HasSubstr("denied")));
  EXPECT_EQ(list_folder(folder.path()), std::vector{path});
  SetFileAttributesW(path.c_str(), FILE_ATTRIBUTE_NORMAL);
}

TEST(AtomicFile, WritesToTheNullDevice) {
  EXPECT_TRUE(path_is(FileStatus::Kind::Device, "NUL"));
  EXPECT_NO_THROW(write_file("NUL", "text"));
}

TEST(Paths, OfDrivesAndSharesTakeTheLongFormAndComeBack) {
  for (const auto& [typed, prefixed, plain] : std::vector<std::array<std::wstring, 3>>{
           {L"C:/shots/../窯/a.exr", LR"(\\?\C:\窯\a.exr)", LR"(C:\窯\a.exr)"},
           {L"//farm/jobs/./a.exr", LR"(\\?\UNC\farm\jobs\a.exr)", LR"(\\farm\jobs\a.exr)"},
           {LR"(\\farm\jobs\a)", LR"(\\?\UNC\farm\jobs\a)", LR"(\\farm\jobs\a)"},
           {LR"(\\?\D:\a)", LR"(\\?\D:\a)", LR"(D:\a)"}}) {
    EXPECT_EQ(long_form(typed), prefixed);
    EXPECT_EQ(absolute_path(typed).native(), plain);
    EXPECT_TRUE(is_absolute_path(typed));
  }
  for (const char* relative : {"a", "C:a", "\\a", "./a"}) EXPECT_FALSE(is_absolute_path(relative));
}

TEST(Paths, GetThePrefixForALibraryOnlyWhenTheyNeedIt) {
  EXPECT_EQ(path_for_library("C:/a.png"), "C:/a.png");
  const std::string name(250, 'x');
  EXPECT_EQ(path_for_library("//farm/jobs/" + name), R"(\\?\UNC\farm\jobs\)" + name);
}

TEST(Paths, AreTheSameInAnyCase) {
  const ScratchFolder folder;
  EXPECT_TRUE(is_same_file(folder / "Ä.EXR", folder / "ä.exr"));
}

TEST(Cache, IsInTheUsersLocalFolder) {
  const ScopedVariable not_chosen("KILN_CACHE_DIR", "");
  const fs::path local = environment_variable("LOCALAPPDATA");
  EXPECT_EQ(kiln_cache_folder(), local / "kiln");
  const ScopedVariable as_in_a_service("LOCALAPPDATA", "");
  EXPECT_EQ(kiln_cache_folder(), local / "kiln");
}

TEST(SharedLibrary, IsNeverTakenFromTheCurrentFolderOrThePath) {
  const ScratchFolder folder;
  write_file(folder / "planted.dll", read_file(SharedLibrary("version.dll").path()));
  const fs::path before = fs::current_path();
  fs::current_path(folder.path());
  const ScopedVariable path("PATH", folder.path().string());
  EXPECT_FALSE(SharedLibrary("planted.dll"));
  fs::current_path(before);
  EXPECT_TRUE(SharedLibrary(folder / "planted.dll"));
}

}  // namespace
}  // namespace kiln::windows
