#include "tests/system/system.h"
#include "tests/unit/session/scenes.h"

namespace kiln {
namespace {

// A session reads the variable in its first render.
Result built_on(const char* where, Session& session, const scene::Scene& scene,
                const RenderOptions& options = {}) {
  set_variable("KILN_BVH_BUILD", where);
  const std::shared_ptr<void> restore(nullptr, [](void*) { set_variable("KILN_BVH_BUILD", ""); });
  return result_of(session, scene, options);
}

KILN_ON_EACH_DEVICE(TreeBuilding);

TEST_P(TreeBuilding, TheDeviceGivesTheHostsPictureThroughEdits) {
  for (const bool interactive : {false, true}) {
    Session device(GetParam()), host(GetParam());
    TestScene scene = busy_scene();
    const auto expect_same = [&](const char* step) {
      EXPECT_TRUE(same_passes(built_on("device", device, scene, {.interactive = interactive}),
                              built_on("host", host, scene, {.interactive = interactive})))
          << step;
    };
    expect_same("at first");
    const scene::Id added = scene.add(ball(), diffuse(0.2f), {at(0, 0, 1, 0.2f)});
    expect_same("with a new mesh");
    TestScene::edit(scene.objects, added,
                    [](auto& one) { one.transforms = {at(0.3f, 0, 1, 0.3f)}; });
    expect_same("once it has moved");
    scene.objects.erase(added);
    expect_same("without it");
  }
}

TEST_P(TreeBuilding, TheHostBuildsWhereTheDeviceLacksTheMemory) {
  TestScene scene = busy_scene();
  for (int i = 0; i < 12; ++i) scene.add(ball(), diffuse(0.5f), {at(0.1f * float(i), 0, 1, 0.1f)});
  Session limited(GetParam(), 2 << 20);
  const Result result = built_on("device", limited, scene);
  EXPECT_TRUE(same_passes(result_of(*session, scene), result));
  EXPECT_LE(result.statistics.peak_device_bytes, 2 << 20);
}

TEST_P(TreeBuilding, AnUnknownPlaceIsRefused) {
  EXPECT_THAT([&] { built_on("gpu", *session, busy_scene()); },
              fails_with(testing::HasSubstr("must be auto, device or host")));
}

}  // namespace
}  // namespace kiln
