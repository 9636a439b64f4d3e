#include "plugin/src/frame_store.h"

#include <gmock/gmock.h>

#include <cstdlib>
#include <vector>

#include "engine/base/error.h"
#include "engine/base/host.h"
#include "tests/unit/base/scratch_folder.h"

namespace kiln::plugin {
namespace {

TEST(FrameStore, KeepsOnlyALargeFrameOnTheDisk) {
  const std::vector<float> rgba = {1, 2, 3, 4, 5, 6, 7, 8};
  const auto last_pixels = [&](uint32_t side) {
    FrameStore store({0, 0, side, side});
    const scene::Rect corner = {side - 1, side - 2, 1, 2};
    store.add({corner, 1, true, {{"Combined", 4, rgba}}});
    return store.read(store.passes()[0], corner);
  };
  const ScratchFolder folder;
  const std::string before = environment_variable("TMPDIR");
  setenv("TMPDIR", folder.path().c_str(), 1);
  EXPECT_EQ(last_pixels(16384), rgba);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  setenv("TMPDIR", (folder / "none").c_str(), 1);
  EXPECT_EQ(last_pixels(4096), rgba);
  EXPECT_THAT([&] { last_pixels(16384); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("TMPDIR chooses the folder")));
  before.empty() ? unsetenv("TMPDIR") : setenv("TMPDIR", before.c_str(), 1);
}

}  // namespace
}  // namespace kiln::plugin
