#include <OpenImageIO/imagebufalgo.h>

#include <filesystem>
#include <fstream>

#include "tests/unit/base/scratch_folder.h"
#include "tests/unit/session/scenes.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr int kSide = 2048;
constexpr uint64_t kMegabyte = 1 << 20;

// A quad that fills the frame with 16 MB of texels. In red they are a checker of single texels.
class TextureCache : public OnDevice {
 protected:
  static void SetUpTestSuite() {
    folder_.emplace();
    OIIO::ImageBuf texels(OIIO::ImageSpec(kSide, kSide, 3, OIIO::TypeDesc::UINT8));
    for (OIIO::ImageBuf::Iterator<uint8_t> at(texels); !at.done(); ++at) {
      at[0] = float((at.x() + at.y()) % 2);
      at[1] = float(at.x()) / kSide;
      at[2] = float(at.y()) / kSide;
    }
    ASSERT_TRUE(texels.write(*folder_ / "image.tif"));
    ASSERT_TRUE(OIIO::ImageBufAlgo::make_texture(OIIO::ImageBufAlgo::MakeTxTexture, texels,
                                                 *folder_ / "image.tx", {}));
  }
  static void TearDownTestSuite() {
    folder_.reset();
    OIIO::shutdown();  // Or its threads hang Windows' exit.
  }

  // With a copy of the .tx file under this name, or with none.
  static TestScene scene_with(const std::string& mipmaps, uint32_t pixels = 16) {
    scene::Image image;
    image.name = "Checker";
    image.path = *folder_ / "image.tif";
    if (!mipmaps.empty()) {
      image.mipmap_path = *folder_ / mipmaps;
      fs::remove(image.mipmap_path);
      fs::copy_file(*folder_ / "image.tx", image.mipmap_path);
      date(image.mipmap_path);
    }
    TestScene scene;
    scene.settings.width = scene.settings.height = pixels;
    scene.settings.samples = pixels > 16 ? 1 : 64;
    scene.images[kPoster] = std::make_shared<const scene::Image>(image);
    scene::Mesh mesh = quad();
    mesh.generated_scale = mesh.generated_offset = {0.5f, 0.5f, 0};
    const scene::Id id = scene.add(
        mesh, graph_of({node("TexCoord"),
                        node("TexImage", link("Vector", 0, "Generated"),
                             R"("interpolation": "Closest", "image": )" + std::to_string(kPoster)),
                        node("Emission", link("Color", 1, "Color") + value("Strength", 1))},
                       "Emission"));
    TestScene::edit(scene.materials, id, [](scene::Material& it) {
      it.emission_sampling = scene::EmissionSampling::None;
    });
    return scene;
  }

  static void date(const std::string& path, int hours_later = 0) {
    fs::last_write_time(
        path, fs::last_write_time(*folder_ / "image.tif") + std::chrono::hours(hours_later));
  }

  static inline std::optional<ScratchFolder> folder_;
};

INSTANTIATE_TEST_SUITE_P(, TextureCache, testing::Values("cpu", "cuda"),
                         [](const auto& info) { return info.param; });

TEST_P(TextureCache, FiltersADistantImageBeforeItIsMadeLinear) {
  const Picture whole = render(scene_with("")), filtered = render(scene_with("copy.tx"));
  EXPECT_NEAR(whole.mean(), 0.5, 0.02);
  EXPECT_NEAR(filtered.mean(), 0.214, 0.005);
  for (const size_t channel : {1, 2})
    EXPECT_NEAR(filtered.at(3, 12, channel), whole.at(3, 12, channel), 0.01);
}

TEST_P(TextureCache, GivesTheSamePictureWhenItsTilesDoNotFit) {
  TestScene scene = scene_with("copy.tx", 1400);
  scene.settings.tile_size = 256;
  Session limited(GetParam(), 12 * kMegabyte);
  const Result result = result_of(limited, scene);
  EXPECT_TRUE(same_passes(result_of(*session, scene), result));
  EXPECT_LE(result.statistics.peak_device_bytes, 12 * kMegabyte);
  EXPECT_EQ(result.statistics.spilled_bytes, 0);
}

TEST_P(TextureCache, TakesTheImageForAStaleOrMissingFile) {
  const TestScene stale = scene_with("stale.tx"), missing = scene_with("missing.tx");
  date(*folder_ / "stale.tx", -1);
  fs::remove(*folder_ / "missing.tx");
  const Picture whole = render(scene_with(""));
  EXPECT_TRUE(same_picture(render(stale), whole));
  EXPECT_TRUE(same_picture(render(missing), whole));
}

TEST_P(TextureCache, TakesTheImageForADamagedFile) {
  const TestScene cut = scene_with("cut.tx"), garbled = scene_with("garbled.tx", 1400);
  fs::resize_file(*folder_ / "cut.tx", 1000);
  std::fstream(fs::path(*folder_ / "garbled.tx"), std::ios::in | std::ios::out | std::ios::binary)
          .seekp(500)
      << std::string(5000, 'x');
  date(*folder_ / "cut.tx");
  date(*folder_ / "garbled.tx");
  EXPECT_TRUE(same_picture(render(cut), render(scene_with(""))));
  const Picture picture = render(garbled);
  EXPECT_TRUE(same_picture(picture, render(scene_with("", 1400))));
  EXPECT_THAT(picture.warnings, ElementsAre(HasSubstr("garbled.tx cannot be read")));
}

}  // namespace
}  // namespace kiln
