// Several devices on one frame.

#include "engine/schedule/row_balance.h"
#include "tests/unit/session/scenes.h"

namespace kiln {
namespace {

using testing::Each;
using testing::Gt;
using testing::HasSubstr;
using testing::SizeIs;

KILN_ON_EACH_DEVICE(Sharing);

std::string repeated(const std::string& device, int times) {
  return times == 1 ? device : device + "," + repeated(device, times - 1);
}

TEST_P(Sharing, GivesThePictureOfOneDevice) {
  TestScene scene = poster_scene(16);
  const RenderOptions options = {.denoising_guides = true};
  const Result alone = result_of(*session, scene, options);
  for (const int count : {2, 3}) {
    Session several(repeated(GetParam(), count));
    for (const uint32_t tile_size : {2048, 17}) {
      scene.settings.tile_size = tile_size;
      const Result shared = result_of(several, scene, options);
      EXPECT_TRUE(same_passes(alone, shared)) << count << " devices, tiles of " << tile_size;
      EXPECT_THAT(shared.statistics.device_rows, testing::AllOf(SizeIs(count), Each(Gt(0))));
    }
  }
}

TEST_P(Sharing, StopsEachPixelWhereOneDeviceWould) {
  TestScene scene = busy_scene();
  scene.settings.samples = 96;
  const Result complete = result_of(*session, scene);
  scene.settings.adaptive_threshold = 0.1f;
  scene.settings.adaptive_min_samples = 16;
  const Result alone = result_of(*session, scene);
  EXPECT_FALSE(same_passes(complete, alone));
  Session several(repeated(GetParam(), 3));
  EXPECT_TRUE(same_passes(alone, result_of(several, scene)));
}

TEST_P(Sharing, BringsEditsToEveryDeviceAfterACancel) {
  Session several(repeated(GetParam(), 2));
  TestScene scene = busy_scene();
  scene.settings.samples = 1 << 20;
  std::stop_source stop;
  Result cancelled(scene.settings);
  cancelled.watch = [&](const Progress& progress) {
    if (progress.sample > 0) stop.request_stop();
  };
  EXPECT_THAT([&] { several.render(scene, {}, cancelled, stop.get_token()); },
              fails_with(HasSubstr("cancelled")));
  scene.settings.samples = 8;
  TestScene::edit(scene.materials, 1, [](scene::Material& m) { m.graph = diffuse(0.1f); });
  EXPECT_TRUE(same_passes(result_of(*session, scene), result_of(several, scene)));
}

TEST(RowBalance, GivesUnequalDevicesEqualTimes) {
  const std::vector<double> speeds = {1, 6, 2.5};
  RowBalance balance(speeds.size());
  std::vector<double> seconds;
  for (int batch = 0; batch < 8; ++batch) {
    const std::vector<uint32_t> edges = balance.split(500);
    ASSERT_EQ(edges.front(), 0);
    ASSERT_EQ(edges.back(), 500);
    seconds.assign(speeds.size(), 0);
    for (size_t device = 0; device < speeds.size(); ++device) {
      for (uint32_t row = edges[device]; row < edges[device + 1]; ++row)
        seconds[device] += (row < 300 ? 4 : 1) / speeds[device];  // The sky is quick.
    }
    balance.learn(edges, seconds);
  }
  EXPECT_LT(std::ranges::max(seconds) / std::ranges::min(seconds), 1.1);
}

TEST(RowBalance, SplitsTheFewRowsThatAreStillNoisy) {
  RowBalance balance(2);
  std::vector<uint32_t> edges;
  for (int batch = 0; batch < 12; ++batch) {
    edges = balance.split(500);
    const double first = std::clamp(edges[1], 400U, 450U) - 400;
    balance.learn(edges, std::vector{first + 0.1, 50 - first + 0.1});
  }
  EXPECT_NEAR(edges[1], 425, 4);
}

TEST(RowBalance, RestsAVerySlowDeviceAndTriesItAgain) {
  RowBalance balance(2);
  const auto rows_of_second = [&](double its_seconds_per_row) {
    const std::vector<uint32_t> edges = balance.split(100);
    const uint32_t rows = edges[2] - edges[1];
    balance.learn(edges, std::vector{double(edges[1]), rows * its_seconds_per_row});
    return rows;
  };
  rows_of_second(1000);
  EXPECT_EQ(rows_of_second(1000), 0);
  for (int batch = 0; batch < 30; ++batch) rows_of_second(1);
  EXPECT_NEAR(rows_of_second(1), 50, 2);
}

TEST(DeviceLists, AreReadAsPeopleTypeThem) {
  for (const char* typed : {"cpu,cpu", "CPU, CPU", " cpu cpu ", "cpu;cpu,", "cpu + cpu"})
    EXPECT_THAT(choose_device(typed).helpers, SizeIs(1)) << typed;
  for (const char* typed : {"cpu,1", "auto,cpu", "cuda:0,x", "cuda:0-3"})
    EXPECT_THAT(why_not(typed), HasSubstr("Unknown device")) << typed;
  EXPECT_THAT(why_not("cpu,cuda:99"), HasSubstr("cannot be used"));
  EXPECT_THAT(why_not(repeated("cpu", 65)), HasSubstr("At most 64"));
}

}  // namespace
}  // namespace kiln
