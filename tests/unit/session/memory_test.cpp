#include "engine/base/byte_sizes.h"
#include "tests/system/system.h"
#include "tests/unit/session/scenes.h"

namespace kiln {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

constexpr uint64_t kMegabyte = 1 << 20;

KILN_ON_EACH_DEVICE(MemoryLimit);

TEST_P(MemoryLimit, FirstShrinksThePathPool) {
  TestScene scene = poster_scene(1024);
  scene.settings.samples = 64;
  const Result free = result_of(*session, scene);
  const uint64_t limit = free.statistics.peak_device_bytes - 1;
  Session limited(GetParam(), limit);
  const Result result = result_of(limited, scene);
  EXPECT_TRUE(same_passes(free, result));
  EXPECT_LE(result.statistics.peak_device_bytes, limit);
  EXPECT_EQ(result.statistics.spilled_bytes, 0);
}

TEST_P(MemoryLimit, ThenMovesTexturesToTheHost) {
  const TestScene scene = poster_scene(2048);
  Session limited(GetParam(), 8 * kMegabyte);
  const Result result = result_of(limited, scene);
  EXPECT_TRUE(same_passes(result_of(*session, scene), result));
  EXPECT_LE(result.statistics.peak_device_bytes, 8 * kMegabyte);
  EXPECT_THAT(result.statistics.spilled_bytes / kMegabyte, testing::Eq(16));
}

TEST_P(MemoryLimit, ThenMovesGeometryToTheHost) {
  TestScene scene = busy_scene();
  for (int i = 0; i < 12; ++i) scene.add(ball(), diffuse(0.5f), {at(0.1f * float(i), 0, 1, 0.1f)});
  Session limited(GetParam(), 2 * kMegabyte);
  const Result result = result_of(limited, scene);
  EXPECT_TRUE(same_passes(result_of(*session, scene), result));
  EXPECT_LE(result.statistics.peak_device_bytes, 2 * kMegabyte);
  EXPECT_GT(result.statistics.spilled_bytes, 2 * kMegabyte);
}

TEST_P(MemoryLimit, TakesThePoolOfTheLastFrameBackForAGrowingScene) {
  TestScene grown = poster_scene(1024);
  const uint64_t limit = result_of(*session, grown).statistics.peak_device_bytes - 1;
  Session limited(GetParam(), limit);
  TestScene small = busy_scene();
  small.settings.width = small.settings.height = 160;
  small.settings.samples = 2;
  result_of(limited, small);
  const Result result = result_of(limited, grown);
  EXPECT_TRUE(same_passes(result_of(*session, grown), result));
  EXPECT_EQ(result.statistics.spilled_bytes, 0);
}

TEST_P(MemoryLimit, MakesTilesSmallerThanTheSceneAsks) {
  TestScene scene;
  scene.add(ball(), emission(1));
  scene.settings.width = 640;
  scene.settings.height = 480;
  scene.settings.samples = 1;
  Session limited(GetParam(), 4 * kMegabyte);
  const Result result = result_of(limited, scene);
  EXPECT_TRUE(same_passes(result_of(*session, scene), result));
  EXPECT_GT(result.tiles, 1);
  EXPECT_LE(result.statistics.peak_device_bytes, 4 * kMegabyte);
}

TEST_P(MemoryLimit, SaysWhatNeededHowMuchWhenNothingHelps) {
  Session limited(GetParam(), 20 << 10);
  EXPECT_THAT([&] { result_of(limited, busy_scene()); },
              fails_with(ContainsRegex("out of memory: \\w+ KB are needed for the path queues.*"
                                       "limit is 20 KB.* KB for ")));
}

TEST_P(MemoryLimit, ComesFromTheEnvironment) {
  set_variable("KILN_MEMORY_LIMIT", "8 MB");
  Session limited(GetParam());
  set_variable("KILN_MEMORY_LIMIT", "8");
  EXPECT_THAT([] { Session ambiguous("cpu"); }, fails_with(HasSubstr("with its unit")));
  set_variable("KILN_MEMORY_LIMIT", "");
  EXPECT_GT(result_of(limited, poster_scene(2048)).statistics.spilled_bytes, 0);
}

// Only a strip is sampled: the memory must not depend on how many tiles follow.
TEST_P(MemoryLimit, OfAWideFrameIsThatOfItsTile) {
  TestScene scene;
  scene.set_world(1);
  scene.settings.samples = 1;
  scene.settings.tile_size = 128;
  scene.settings.width = scene.settings.height = 128;
  const uint64_t one_tile = result_of(*session, scene).statistics.peak_device_bytes;
  scene.settings.width = scene.settings.height = 16384;
  scene.settings.border = {0, 16384 - 128, 16384, 128};
  struct : RenderListener {
    void on_tile(const Tile& tile) override {
      lit += std::ranges::count(tile.passes[0].values, 1.0f) / 4;
    }
    size_t lit = 0;
  } counter;
  EXPECT_EQ(session->render(scene, {}, counter, {}).peak_device_bytes, one_tile);
  EXPECT_EQ(counter.lit, 16384 * 128);
}

TEST(Sizes, AreReadAsPeopleTypeThem) {
  for (const char* typed : {"1536M", "1.5g", " 1.5 GB ", "1536 MiB", "1610612736B"})
    EXPECT_EQ(parse_size(typed, "It"), 1536 * kMegabyte) << typed;
  EXPECT_EQ(parse_size("0", "It"), 0);
  for (const char* typed : {"", "8", "-1G", "1,5G", "8 gigs", "nan G", "1e30T", "8bb"})
    EXPECT_THAT([&] { parse_size(typed, "It"); }, fails_with(HasSubstr("like 8G"))) << typed;
}

}  // namespace
}  // namespace kiln
