#include <OpenImageIO/imageio.h>

#include <filesystem>
#include <fstream>
#include <limits>
#include <numeric>

#include "engine/base/error.h"
#include "engine/image/module.h"
#include "tests/unit/base/scratch_folder.h"
#include "tests/unit/image/texels.h"

namespace kiln::image {
namespace {

namespace fs = std::filesystem;
using OIIO::TypeDesc;
using testing::ElementsAre;
using testing::HasSubstr;

class ImageFiles : public testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(why_no_image_module(), ""); }
  static void TearDownTestSuite() { OIIO::shutdown(); }  // Or its threads hang Windows' exit.

  static void write(const std::string& path, const OIIO::ImageSpec& spec,
                    const std::vector<float>& pixels) {
    const auto output = OIIO::ImageOutput::create(path);
    EXPECT_TRUE(output->open(path, spec) && output->write_image(TypeDesc::FLOAT, pixels.data()) &&
                output->close());
  }

  // One column of pixels, from the top.
  ImageSource saved(const std::string& name, int channels, TypeDesc type,
                    const std::vector<float>& pixels, const char* tiff_color_space = "RGB") const {
    ImageSource source;
    source.name = name;
    source.path = folder_ / name;
    OIIO::ImageSpec spec(1, static_cast<int>(pixels.size()) / channels, channels, type);
    if (channels == 2) spec.alpha_channel = 1;
    spec.attribute("oiio:UnassociatedAlpha", 1);
    spec.attribute("tiff:ColorSpace", tiff_color_space);
    write(source.path, spec, pixels);
    return source;
  }

  static ImageSource packed(ImageSource source) {
    std::vector<std::byte> contents(fs::file_size(source.path));
    std::ifstream(source.path, std::ios::binary)
        .read(reinterpret_cast<char*>(contents.data()), std::ssize(contents));
    source.file = contents;
    source.name = "Renamed.001";
    source.path = "";
    return source;
  }

  static Texture load(const ImageSource& source) { return load_texture(source, "", 503); }

  ScratchFolder folder_;
};

TEST_F(ImageFiles, EveryFormatLoadsBottomRowFirstAlsoWhenPacked) {
  for (const char* name : {"a.png", "a.tga", "a.bmp", "a.tif", "a.dpx"}) {
    const ImageSource source = saved(name, 3, TypeDesc::UINT8, {1, 0, 0, 0, 0.2f, 1});
    for (const Texture& texture : {load(source), load(packed(source))}) {
      EXPECT_EQ(texture.warning, "");
      EXPECT_EQ(texture.height, 2);
      EXPECT_THAT(samples<uint8_t>(texture), ElementsAre(0, 51, 255, 255, 255, 0, 0, 255)) << name;
    }
  }
}

TEST_F(ImageFiles, LossyAndFloatFormatsLoadWhenPacked) {
  for (const char* name : {"a.jpg", "a.webp"}) {
    const Texture texture = load(packed(saved(name, 3, TypeDesc::UINT8, {0.8f, 0.4f, 0.2f})));
    EXPECT_THAT(values<uint8_t>(texture), are_near({0.8f, 0.4f, 0.2f, 1}, 0.02f)) << name;
  }
  for (const char* name : {"a.hdr", "a.exr"}) {
    const Texture texture = load(packed(saved(name, 3, TypeDesc::FLOAT, {8, 4, 2})));
    EXPECT_THAT(values<float>(texture), are_near({8, 4, 2, 1}, 0.05f)) << name;
  }
}

TEST_F(ImageFiles, TheContentsDecideTheFormatNotTheName) {
  ImageSource source = saved("a.png", 3, TypeDesc::UINT8, {1, 0, 0});
  fs::rename(source.path, source.path + ".jpg");
  source.path += ".jpg";
  EXPECT_THAT(samples<uint8_t>(load(source)), ElementsAre(255, 0, 0, 255));
}

TEST_F(ImageFiles, SixteenBitsKeepTheirDepthAndEncoding) {
  const Texture texture = load(saved("a.png", 4, TypeDesc::UINT16, {1, 0.4f, 0.001f, 0.2f}));
  EXPECT_EQ(texture.format, TexelFormat::Rgba16);
  EXPECT_TRUE(texture.srgb);
  EXPECT_THAT(values<uint16_t>(texture), are_near({0.2f, 0.08f, 0.0002f, 0.2f}, 2e-5f));
}

TEST_F(ImageFiles, GreyFillsAllColorsAndIsMultipliedSinceBlender53) {
  EXPECT_THAT(samples<uint8_t>(load(saved("a.png", 1, TypeDesc::UINT8, {0.4f}))),
              ElementsAre(102, 102, 102, 255));
  const ImageSource source = saved("b.png", 2, TypeDesc::UINT8, {0.4f, 0.2f});
  EXPECT_THAT(samples<uint8_t>(load_texture(source, "", 402)), ElementsAre(102, 102, 102, 51));
  EXPECT_THAT(samples<uint8_t>(load(source)), ElementsAre(20, 20, 20, 51));
}

TEST_F(ImageFiles, EveryLayoutBecomesRgbaInEveryRowAndColumn) {
  constexpr int kWidth = 7;
  constexpr int kHeight = 41;
  for (const int channels : {1, 2, 3, 4}) {
    std::vector<float> pixels(size_t{kWidth} * kHeight * channels);
    std::iota(pixels.begin(), pixels.end(), 2.0f);
    std::vector<float> expected;
    for (int y = kHeight - 1; y >= 0; --y) {
      for (int x = 0; x < kWidth; ++x) {
        const float* in = &pixels[static_cast<size_t>(y * kWidth + x) * channels];
        for (int c = 0; c < 3; ++c) expected.push_back(in[channels < 3 ? 0 : c]);
        expected.push_back(channels % 2 == 0 ? in[channels - 1] : 1);
      }
    }
    for (const int tile : {0, 16}) {
      ImageSource source;
      source.path = folder_ / "a.tif";
      source.is_data = true;
      OIIO::ImageSpec spec(kWidth, kHeight, channels, TypeDesc::FLOAT);
      spec.tile_width = spec.tile_height = tile;
      write(source.path, spec, pixels);
      EXPECT_EQ(samples<float>(load(source)), expected) << channels << " channels, tile " << tile;
    }
  }
}

TEST_F(ImageFiles, AWebpIsMultipliedBeforeBlender5EvenIfChannelPacked) {
  ImageSource source = saved("a.webp", 4, TypeDesc::UINT8, {1, 1, 1, 0.4f});
  source.alpha = AlphaMode::ChannelPacked;
  EXPECT_THAT(values<uint8_t>(load_texture(source, "", 402)),
              are_near({0.4f, 0.4f, 0.4f, 0.4f}, 0.02f));
#if OIIO_VERSION >= OIIO_MAKE_VERSION(3, 1, 0)
  EXPECT_THAT(values<uint8_t>(load(source)), are_near({1, 1, 1, 0.4f}, 0.02f));
#endif
}

TEST_F(ImageFiles, CmykBecomesOpaqueRgb) {
  const Texture texture = load(saved("a.tif", 3, TypeDesc::UINT8, {0.8f, 0.4f, 0.2f}, "CMYK"));
  EXPECT_THAT(values<uint8_t>(texture), are_near({0.8f, 0.4f, 0.2f, 1}, 0.01f));
}

TEST_F(ImageFiles, HalvesStayHalvesWithoutInfinitiesOrExtraChannels) {
  const float infinity = std::numeric_limits<float>::infinity();
  ImageSource source = saved("a.exr", 5, TypeDesc::HALF, {infinity, 1, 1, 1, 9, 4, 2, 1, 0.5f, 9});
  source.alpha = AlphaMode::Premultiplied;
  EXPECT_THAT(values<Half>(load(source)), ElementsAre(4, 2, 1, 0.5f, 0, 0, 0, 0));
  source.alpha = AlphaMode::Straight;
  EXPECT_EQ(values<Half>(load_texture(source, "", 500))[0], 4);
  EXPECT_EQ(values<Half>(load_texture(source, "", 501))[0], 2);
}

TEST_F(ImageFiles, AbsentAndCutOffFilesAreMissingAndNamed) {
  const ImageSource source = saved("a.png", 3, TypeDesc::UINT8, std::vector<float>(3000, 0.5f));
  for (const uintmax_t size : {fs::file_size(source.path) - 30, uintmax_t{20}, uintmax_t{0}}) {
    fs::resize_file(source.path, size);
    EXPECT_EQ(load(source).format, TexelFormat::Missing) << size;
    EXPECT_THAT(load(source).warning, HasSubstr(source.path));
  }
  fs::remove(source.path);
  EXPECT_THAT(load(source).warning, HasSubstr("no such file"));
}

TEST_F(ImageFiles, ASpaceOfTheConfigurationAppliesToStraightColors) {
  const std::string config = folder_ / "config.ocio";
  std::ofstream(config) << R"(ocio_profile_version: 2
roles: {default: Linear, scene_linear: Linear}
displays: {Screen: [!<View> {name: Raw, colorspace: Linear}]}
colorspaces:
  - !<ColorSpace> {name: Linear}
  - !<ColorSpace> {name: Root, to_scene_reference: !<ExponentTransform> {value: [2, 2, 2, 1]}}
)";
  ImageSource source = saved("a.png", 4, TypeDesc::UINT8, {1, 0.6f, 0.2f, 0.4f});
  source.color_space = "Root";
  const Texture texture = load_texture(source, config, 503);
  EXPECT_FALSE(texture.srgb);
  EXPECT_THAT(values<Half>(texture), are_near({0.4f, 0.144f, 0.016f, 0.4f}, 3e-4f));

  source = saved("a.exr", 4, TypeDesc::FLOAT, {0.4f, 0.24f, 0.08f, 0.4f});
  source.color_space = "Root";
  source.alpha = AlphaMode::Premultiplied;
  EXPECT_THAT(values<float>(load_texture(source, config, 503)),
              are_near({0.4f, 0.144f, 0.016f, 0.4f}, 1e-4f));

  source.color_space = "Unheard Of";
  EXPECT_THAT(load_texture(source, config, 503).warning, HasSubstr("Unheard Of"));
}

TEST_F(ImageFiles, ABadConfigurationOrTransformGivesItsReasonEachTime) {
  const std::string config = folder_ / "broken.ocio";
  std::ofstream(config) << "ocio_profile_version: 99\n";
  ImageSource source = saved("a.png", 3, TypeDesc::UINT8, {1, 0.6f, 0.2f});
  source.color_space = "Root";
  for (int time = 0; time < 2; ++time)
    EXPECT_THAT(load_texture(source, config, 503).warning, HasSubstr("broken.ocio"));
  source.color_transform = "<ProcessList {";
  EXPECT_THAT(load(source).warning, HasSubstr("could not be loaded"));
}

TEST_F(ImageFiles, TheHostsTransformOverridesTheName) {
  ImageSource source = saved("a.png", 3, TypeDesc::UINT8, {1, 0.6f, 0.2f});
  for (const float gain : {2.0f, 3.0f}) {
    source.color_transform = R"(<?xml version="1.0" encoding="UTF-8"?>
<ProcessList version="1.3" id="gain"><Matrix inBitDepth="32f" outBitDepth="32f">
<Array dim="3 3 3">)" + std::to_string(gain) +
                             " 0 0 0 1 0 0 0 1</Array></Matrix></ProcessList>\n";
    const Texture texture = load(source);
    EXPECT_EQ(texture.warning, "");
    EXPECT_THAT(values<Half>(texture), are_near({gain, 0.6f, 0.2f, 1}, 1e-3f));
  }
}

TEST_F(ImageFiles, AWrittenExrHoldsThePixelsExactly) {
  const std::vector<float> pixels = {1e-3f, 2, 3e5f, 0.5f, -1, 0, 0.1f, 1};
  ImageSource source;
  source.path = folder_ / "out.exr";
  source.alpha = AlphaMode::Premultiplied;
  write_image(source.path, 1, 2, 4, pixels);
  EXPECT_EQ(samples<float>(load(source)), pixels);
}

TEST_F(ImageFiles, AWrittenPngIsStraightSrgbAndAJpegIsOverBlack) {
  const std::vector<float> pixel = {0.1f, 0.1f, 0.1f, 0.2f};
  ImageSource source;
  source.is_data = true;
  source.path = folder_ / "out.PNG";
  write_image(source.path, 1, 1, 4, pixel);
  EXPECT_THAT(samples<uint8_t>(load(source)), ElementsAre(188, 188, 188, 51));
  source.path = folder_ / "out.jpg";
  write_image(source.path, 1, 1, 4, pixel);
  EXPECT_THAT(samples<uint8_t>(load(source)), ElementsAre(89, 89, 89, 255));
}

TEST_F(ImageFiles, AFailedWriteNamesThePathAndLeavesNothing) {
  const std::vector<float> pixel = {1};
  for (const std::string& path : {folder_ / "out.unknown", folder_ / "absent/out.exr"}) {
    EXPECT_THAT([&] { write_image(path, 1, 1, 1, pixel); },
                testing::ThrowsMessage<Error>(HasSubstr(path)));
  }
  EXPECT_TRUE(fs::is_empty(folder_.path()));
}

}  // namespace
}  // namespace kiln::image
