#include <limits>

#include "engine/image/grey.h"
#include "engine/image/shrink.h"
#include "tests/unit/image/texels.h"

namespace kiln::image {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

ImageSource two_texels(AlphaMode alpha = AlphaMode::Straight) {
  ImageSource source;
  source.name = "Leaf";
  source.width = 2;
  source.height = 1;
  source.bytes = {200, 100, 51, 128, 1, 2, 3, 255};
  source.alpha = alpha;
  return source;
}

TEST(HostPixels, StraightBytesArePremultipliedInTheirEncoding) {
  const Texture texture = load_texture(two_texels(), "", 503);
  EXPECT_EQ(texture.format, TexelFormat::Rgba8);
  EXPECT_TRUE(texture.srgb);
  EXPECT_TRUE(texture.premultiplied);
  EXPECT_EQ(texture.warning, "");
  EXPECT_THAT(samples<uint8_t>(texture), ElementsAre(100, 50, 25, 128, 1, 2, 3, 255));
}

TEST(Grey, OnlyOpaqueGreyKeepsOneSample) {
  ImageSource source = two_texels(AlphaMode::ChannelPacked);
  const auto compacted = [&](std::initializer_list<uint8_t> bytes) {
    source.bytes = bytes;
    Texture texture = load_texture(source, "", 503);
    compact_if_grey(texture);
    return texture;
  };
  const Texture grey = compacted({7, 7, 7, 255, 9, 9, 9, 255});
  EXPECT_EQ(grey.format, TexelFormat::Grey8);
  EXPECT_THAT(samples<uint8_t>(grey), ElementsAre(7, 9, 0, 0));
  EXPECT_EQ(compacted({7, 7, 7, 255, 9, 9, 8, 255}).format, TexelFormat::Rgba8);
  EXPECT_EQ(compacted({7, 7, 7, 255, 9, 9, 9, 254}).format, TexelFormat::Rgba8);
}

TEST(Shrink, HalvesUntilItFitsAndKeepsOneTexel) {
  Texture texture = load_texture(two_texels(AlphaMode::ChannelPacked), "", 503);
  shrink(texture, 2, 1);
  EXPECT_EQ(texture.width, 2U);
  shrink(texture, 0, 0.01f);
  EXPECT_EQ(texture.width * texture.height, 1U);
  EXPECT_THAT(values<uint8_t>(texture), are_near({0.394f, 0.2f, 0.106f, 0.751f}, 0.003f));
}

TEST(HostPixels, DataAndChannelPackedBytesAreSharedUnchanged) {
  ImageSource data = two_texels();
  data.is_data = true;
  for (const ImageSource& source : {data, two_texels(AlphaMode::ChannelPacked)}) {
    const Texture texture = load_texture(source, "", 503);
    EXPECT_EQ(static_cast<const void*>(texture.texels.data()), source.bytes.data());
    EXPECT_FALSE(texture.premultiplied);
    EXPECT_EQ(texture.srgb, !source.is_data);
  }
}

TEST(HostPixels, IgnoredAlphaIsOpaque) {
  EXPECT_THAT(samples<uint8_t>(load_texture(two_texels(AlphaMode::Ignored), "", 503)),
              ElementsAre(200, 100, 51, 255, 1, 2, 3, 255));
}

TEST(HostPixels, ThePremultipliedSettingCountsFromBlender51) {
  const ImageSource source = two_texels(AlphaMode::Premultiplied);
  EXPECT_EQ(samples<uint8_t>(load_texture(source, "", 500))[0], 100);
  EXPECT_EQ(samples<uint8_t>(load_texture(source, "", 501))[0], 200);
}

TEST(HostPixels, FloatsAreLinearWhateverTheirLabelAndBadOnesAreBlack) {
  ImageSource source = two_texels();
  source.bytes = {};
  source.floats = {4, 2, -1, 0.5f, 1, std::numeric_limits<float>::quiet_NaN(), 1, 1};
  const Texture texture = load_texture(source, "", 503);
  EXPECT_FALSE(texture.srgb);
  EXPECT_THAT(samples<float>(texture), ElementsAre(4, 2, -1, 0.5f, 0, 0, 0, 0));
}

TEST(HostPixels, OneTranslucentTexelIsFoundInALargeImage) {
  ImageSource source;
  source.width = source.height = 400;
  std::vector<uint8_t> bytes(size_t{4} * 400 * 400, 255);
  bytes.back() = 51;
  source.bytes = bytes;
  std::fill(bytes.end() - 4, bytes.end(), 51);
  EXPECT_EQ(samples<uint8_t>(load_texture(source, "", 503)), bytes);
}

TEST(HostPixels, AWrongSizeOrNoPixelsAtAllIsMissing) {
  ImageSource source = two_texels();
  source.height = 2;
  EXPECT_EQ(load_texture(source, "", 503).format, TexelFormat::Missing);
  source.bytes = {};
  EXPECT_THAT(load_texture(source, "", 503).warning, HasSubstr("\"Leaf\""));
}

TEST(HostPixels, AColorSpaceThatCannotBeConvertedIsReported) {
  ImageSource source = two_texels();
  source.color_space = "ACEScg";
  const Texture texture = load_texture(source, "", 503);
  EXPECT_EQ(texture.format, TexelFormat::Rgba8);
  EXPECT_THAT(texture.warning, HasSubstr("ACEScg"));
}

TEST(Half, EveryFiniteValueSurvivesAFloat) {
  EXPECT_EQ(to_float(Half{0x3c00}), 1);
  EXPECT_EQ(to_float(Half{0x8001}), -0x1p-24f);
  EXPECT_EQ(from_float<Half>(1e9f), Half{0x7bff});
  for (uint16_t bits = 0; bits < 0x7c00; ++bits) {
    ASSERT_EQ(from_float<Half>(to_float(Half{bits})), Half{bits});
  }
}

}  // namespace
}  // namespace kiln::image
