#include "engine/base/files.h"
#include "engine/checkpoint/fingerprint.h"
#include "tests/unit/base/scratch_folder.h"
#include "tests/unit/session/checkpoints.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;

INSTANTIATE_TEST_SUITE_P(, Checkpoints, testing::Values("cpu", "cuda"),
                         [](const auto& info) { return info.param; });

TEST_P(Checkpoints, GoOnAfterACancelToTheSamePicture) {
  std::stop_source stop;
  Result cancelled(scene.settings);
  cancelled.watch = [&](const Progress& progress) {
    if (progress.tile == 1 && progress.sample >= 5) stop.request_stop();
  };
  EXPECT_THAT([&] { session->render(scene, options, cancelled, stop.get_token()); },
              fails_with(HasSubstr("cancelled")));
  session = std::make_unique<Session>(GetParam() + "," + GetParam());
  scene.settings.tile_size = 2048;
  const Result resumed = resume();
  EXPECT_TRUE(same_passes(plain(), resumed));
  EXPECT_LE(resumed.statistics.paths, all_paths() - 23 * 16 * (16 + 4));
}

TEST_P(Checkpoints, ThatAreFinishedTakeMoreSamples) {
  options.checkpoint_seconds = 1000;
  resume();
  const Result again = resume();
  EXPECT_EQ(again.statistics.paths, 0);
  EXPECT_TRUE(same_passes(plain(), again));
  scene.settings.samples *= 2;
  const Result longer = resume();
  EXPECT_EQ(longer.statistics.paths, all_paths() / 2);
  EXPECT_TRUE(same_passes(plain(), longer));
  scene.settings.samples = 20;
  EXPECT_THAT([&] { resume(); }, fails_with(HasSubstr("holds 32 samples, which is more than 20")));
}

TEST_P(Checkpoints, KeepWhichPixelsAreFinished) {
  options.checkpoint_seconds = 1000;
  scene.settings.adaptive_threshold = 0.1f;
  scene.settings.adaptive_min_samples = 16;
  for (const uint32_t samples : {16, 32, 41, 80}) {
    scene.settings.samples = samples;
    EXPECT_TRUE(same_passes(plain(), resume())) << samples;
  }
}

TEST_P(Checkpoints, CountTheTimeThatWasSpent) {
  scene.settings.samples = 1 << 24;
  scene.settings.time_limit = 0.01f;
  const Result first = resume();
  const Result second = resume();
  EXPECT_EQ(second.statistics.paths, 0);
  EXPECT_TRUE(same_passes(first, second));
}

TEST_P(Checkpoints, ThatAreCutOffOrTornGiveTheSamePicture) {
  scene.settings.samples = 4;
  const Result expected = resume();
  const std::string whole = read_file(path);
  for (const size_t size :
       {size_t{0}, size_t{5}, size_t{100}, whole.size() / 3, whole.size() - 1}) {
    write_file(path, whole.substr(0, size));
    const Result resumed = resume();
    EXPECT_TRUE(same_passes(expected, resumed)) << size;
    // The last tile's older slot is whole.
    if (size == whole.size() - 1) {
      EXPECT_EQ(resumed.statistics.paths, 22 * 15);
    }
  }
  std::string torn = whole;
  for (size_t i = whole.size() / 2; i < whole.size(); i += 1000) torn[i] ^= 0x40;
  write_file(path, torn);
  const Result resumed = resume();
  EXPECT_TRUE(same_passes(expected, resumed));
  EXPECT_THAT(resumed.statistics.paths, AllOf(testing::Gt(0), testing::Lt(all_paths())));
}

TEST_P(Checkpoints, OfAChangedSceneAreRefusedWithTheReasonAndKept) {
  scene.settings.samples = 1;
  TestScene::edit(scene.meshes, 2, [](scene::Mesh& mesh) { mesh.name = "Ball"; });
  TestScene::edit(scene.objects, 5, [](scene::Object& object) { object.name = "Panel"; });
  resume();
  const std::string before = read_file(path);
  const TestScene original = scene;
  const auto refused = [&](const char* why) {
    EXPECT_THAT([&] { resume(); }, fails_with(AllOf(HasSubstr(path), HasSubstr(why))));
    EXPECT_EQ(read_file(path), before);
    scene = original;
  };
  scene.camera.to_world = at(0, 0, 11);
  refused("the camera has changed");
  scene.settings.seed = 1;
  refused("the setting seed has changed");
  scene.settings.clamp_indirect = scene::Settings().clamp_indirect;
  refused("the setting clamp_indirect has changed");
  TestScene::edit(scene.meshes, 2, [](scene::Mesh& mesh) { mesh.generated_scale[0] = 2; });
  refused("the mesh \"Ball\" has changed");
  TestScene::edit(scene.materials, 1, [](scene::Material& m) { m.graph = diffuse(0.61f); });
  refused("the material \"Material 1\" has changed");
  TestScene::edit(scene.images, kPoster, [](scene::Image& image) { image.is_data = true; });
  refused("the image \"Poster\" has changed");
  TestScene::edit(scene.objects, 5, [](scene::Object& o) { o.transforms = {at(0, 0, 1)}; });
  refused("the object \"Panel\" has changed");
  options.denoising_guides = false;
  refused("has other passes");
}

TEST_P(Checkpoints, OfWhiteNoiseGoOnWithBlue) {
  scene.settings.samples = 4;
  const uint64_t paths = resume().statistics.paths;
  scene.settings.samples = 8;
  scene.settings.blue_noise = true;
  EXPECT_EQ(resume().statistics.paths, paths);
}

TEST_P(Checkpoints, DoNotDependOnTheHostsIds) {
  resume();
  const scene::Settings settings = scene.settings;
  scene = poster_scene(16, kPoster + 1);
  scene.settings = settings;
  auto mesh = scene.meshes.extract(2);
  TestScene::edit(scene.objects, 2, [&](scene::Object& object) { object.mesh = mesh.key() = 77; });
  scene.meshes.insert(std::move(mesh));
  EXPECT_EQ(resume().statistics.paths, 0);
}

TEST(Fingerprints, CoverTheContentsOfFilesAndNotTheirPaths) {
  const ScratchFolder folder;
  const auto with_files = [&](const std::string& name, const char* picture, const char* voxels) {
    TestScene scene = poster_scene(1);
    TestScene::edit(scene.images, kPoster, [&](scene::Image& image) {
      write_file(image.path = folder / (name + ".png"), picture);
    });
    TestScene::edit(scene.meshes, 2, [&](scene::Mesh& mesh) {
      mesh.name = "Smoke";
      write_file(mesh.voxel_path = folder / (name + ".vdb"), voxels);
    });
    return checkpoint::fingerprint_of(scene, {});
  };
  const checkpoint::Fingerprint first = with_files("here", "a", "b");
  EXPECT_EQ(first_difference(first, with_files("there", "a", "b")), "");
  EXPECT_THAT(first_difference(first, with_files("here", "c", "b")), HasSubstr("image \"Poster"));
  EXPECT_THAT(first_difference(first, with_files("here", "a", "c")), HasSubstr("mesh \"Smoke"));
}

TEST(Fingerprints, OfTheFirstReleaseAcceptACageInPlaceOfItsMesh) {
  TestScene scene = poster_scene(1);
  TestScene::edit(scene.meshes, 2, [](scene::Mesh& mesh) { mesh.name = "Ball"; });
  TestScene::edit(scene.objects, 5, [](scene::Object& object) { object.name = "Panel"; });
  const checkpoint::Fingerprint without_cage = checkpoint::fingerprint_of(scene, {});
  checkpoint::Fingerprint released = without_cage;
  std::erase_if(released, [](const auto& part) { return part.name == checkpoint::kLaterFields; });
  TestScene::edit(scene.meshes, 2, [](scene::Mesh& mesh) {
    mesh.cage = true;
    mesh.generated_scale[0] = 2;
  });
  const auto difference = [&](const checkpoint::Fingerprint& before) {
    return first_difference(before, checkpoint::fingerprint_of(scene, {}));
  };
  EXPECT_EQ(difference(released), "");
  EXPECT_THAT(difference(without_cage), HasSubstr("mesh \"Ball"));
  TestScene::edit(scene.objects, 5, [](scene::Object& o) { o.transforms = {at(0, 0, 1)}; });
  EXPECT_THAT(difference(released), HasSubstr("object \"Panel"));
}

TEST_P(Checkpoints, LeaveOtherFilesAlone) {
  scene.settings.samples = 1;
  resume();
  std::string newer = read_file(path);
  std::string damaged = newer;
  newer[8] = 99;
  damaged[60] ^= 1;
  for (const auto& [contents, why] : std::map<std::string, std::string>{
           {"Notes", "some other kind of file"}, {newer, "version 99"}, {damaged, "damaged"}}) {
    write_file(path, contents);
    EXPECT_THAT([&] { resume(); }, fails_with(HasSubstr(why)));
    EXPECT_EQ(read_file(path), contents);
  }
  options.checkpoint_path = folder.path().string();
  EXPECT_THAT([&] { resume(); }, fails_with(HasSubstr("not a regular file")));
  options.checkpoint_path = folder / "none/shot.checkpoint";
  EXPECT_THAT([&] { resume(); }, fails_with(HasSubstr("No such file")));
}

// A host ends a worker whose GPU is silent for long in the rendering phase.
TEST_P(Checkpoints, AreWrittenOutsideTheRenderingPhase) {
  scene.settings.samples = 2;
  Result result(scene.settings);
  Phase phase = Phase::Preparing;
  std::string contents;
  result.watch = [&](const Progress& progress) {
    const std::string now = fs::exists(path) ? read_file(path) : "";
    EXPECT_TRUE(std::exchange(contents, now) == now || phase != Phase::Rendering);
    phase = progress.phase;
  };
  session->render(scene, options, result, {});
  EXPECT_FALSE(contents.empty());
}

TEST_P(Checkpoints, ServeOneRenderAtATime) {
  Result first(scene.settings);
  bool has_tried = false;
  first.watch = [&](const Progress& progress) {
    if (progress.sample == 0 || std::exchange(has_tried, true)) return;
    Session other("cpu");
    EXPECT_THAT([&] { result_of(other, scene, options); }, fails_with(HasSubstr("in use")));
  };
  session->render(scene, options, first, {});
  EXPECT_TRUE(has_tried);
}

}  // namespace
}  // namespace kiln
