#include "plugin/src/frame_store.h"

#include <gmock/gmock.h>

#include <cstdlib>
#include <vector>

#include "engine/base/error.h"
#include "engine/base/host.h"
#include "engine/base/system_names.h"
#include "tests/system/system.h"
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
  const std::string variable = system_names().temporary_variable;
  const ScopedVariable chosen(variable.c_str(), folder.path().string());
  EXPECT_EQ(last_pixels(16384), rgba);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  set_variable(variable.c_str(), folder / "none");
  // Windows has no files in memory.
  if (variable == "TMPDIR") {
    EXPECT_EQ(last_pixels(4096), rgba);
  }
  EXPECT_THAT([&] { last_pixels(16384); },
              testing::ThrowsMessage<Error>(testing::HasSubstr(variable + " chooses the folder")));
}

}  // namespace
}  // namespace kiln::plugin
