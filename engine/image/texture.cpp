#include "engine/image/texture.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <filesystem>
#include <memory>
#include <type_traits>
#include <vector>

#include "engine/base/error.h"
#include "engine/base/paths.h"
#include "engine/base/tasks.h"
#include "engine/image/color_space.h"
#include "engine/image/module_access.h"
#include "engine/image/samples.h"
#include "engine/image/widen.h"

namespace kiln::image {
namespace {

constexpr size_t kGrain = 1 << 14;

template <typename Sample>
using Texel = std::array<Sample, 4>;

template <typename Sample>
constexpr TexelFormat kFormat = std::is_same_v<Sample, uint8_t>    ? TexelFormat::Rgba8
                                : std::is_same_v<Sample, uint16_t> ? TexelFormat::Rgba16
                                : std::is_same_v<Sample, Half>     ? TexelFormat::RgbaHalf
                                                                   : TexelFormat::RgbaFloat;

// What must happen to decoded pixels before the kernels can sample them.
struct Recipe {
  bool ignore_alpha = false;
  bool multiply = false;       // The colours are straight, and must become premultiplied.
  bool premultiplied = false;  // Of the result.
  ColorSpace color_space;
};

template <typename Sample>
struct Texels {
  explicit Texels(size_t count)
      : owner(std::make_unique_for_overwrite<Texel<Sample>[]>(count)), all(owner.get(), count) {}

  std::shared_ptr<Texel<Sample>[]> owner;
  std::span<Texel<Sample>> all;
};

template <typename Sample>
bool is_all_finite(const Texel<Sample>& texel) {
  return is_finite(texel[0]) && is_finite(texel[1]) && is_finite(texel[2]) && is_finite(texel[3]);
}

template <typename Sample>
Texel<Sample> with_alpha_setting(Texel<Sample> texel, const Recipe& recipe, Sample one) {
  if (recipe.ignore_alpha) texel[3] = one;
  return texel;
}

template <typename Sample>
void keep_encoding(std::span<const Texel<Sample>> in, std::span<Texel<Sample>> out,
                   const Recipe& recipe) {
  const auto one = from_float<Sample>(1);
  parallel_for_each(in.size(), kGrain, [&](size_t i) {
    Texel<Sample> texel = with_alpha_setting(in[i], recipe, one);
    if (!is_all_finite(texel)) texel = {};
    if (recipe.multiply && texel[3] != one) {
      for (int c = 0; c < 3; ++c) texel[c] = times_alpha(texel[c], texel[3]);
    }
    out[i] = texel;
  });
}

// Colour spaces apply to straight colours. Where alpha is 0, premultiplied ones are left as light.
template <typename Sample, typename Result>
void make_linear(std::span<const Texel<Sample>> in, std::span<Texel<Result>> out,
                 const Recipe& recipe) {
  const auto one = from_float<Sample>(1);
  parallel_for(in.size(), kGrain, [&](size_t begin, size_t end) {
    const auto coverage = [&](float alpha) {
      return recipe.premultiplied && (alpha > 0 || recipe.multiply) ? alpha : 1;
    };
    std::vector<Texel<float>> pixels(end - begin);
    for (size_t i = begin; i < end; ++i) {
      Texel<float>& pixel = pixels[i - begin];
      std::ranges::transform(with_alpha_setting(in[i], recipe, one), pixel.begin(),
                             [](Sample sample) { return to_float(sample); });
      if (!is_all_finite(pixel)) pixel = {};
      for (int c = 0; c < 3 && !recipe.multiply; ++c) pixel[c] /= coverage(pixel[3]);
    }
    recipe.color_space.transform(pixels);
    for (size_t i = begin; i < end; ++i) {
      Texel<float> pixel = pixels[i - begin];
      for (int c = 0; c < 3; ++c) pixel[c] *= coverage(pixel[3]);
      if (!is_all_finite(pixel)) pixel = {};
      std::ranges::transform(pixel, out[i].begin(), from_float<Result>);
    }
  });
}

template <typename Sample>
void store(const Texels<Sample>& texels, Texture& texture) {
  texture.format = kFormat<Sample>;
  texture.texels = {std::as_bytes(texels.all), texels.owner};
}

// `spare` may be `in` itself, or null. Converted integers become halves, which can exceed 1.
template <typename Sample>
void prepare(std::span<const Texel<Sample>> in, const Texels<Sample>* spare, const Recipe& recipe,
             Texture& texture) {
  if (recipe.color_space.needs_transform() && std::integral<Sample>) {
    const Texels<Half> out(in.size());
    make_linear(in, out.all, recipe);
    return store(out, texture);
  }
  const Texels<Sample> out = spare != nullptr ? *spare : Texels<Sample>(in.size());
  if (recipe.color_space.needs_transform()) {
    make_linear(in, out.all, recipe);
  } else {
    keep_encoding(in, out.all, recipe);
  }
  store(out, texture);
}

template <typename Sample>
bool is_ready(std::span<const Texel<Sample>> texels, const Recipe& recipe) {
  if (recipe.color_space.needs_transform()) return false;
  const bool alpha_matters = recipe.multiply || recipe.ignore_alpha;
  if (std::integral<Sample> && !alpha_matters) return true;
  const auto one = from_float<Sample>(1);
  const auto needs_nothing = [&](const Texel<Sample>& texel) {
    return is_all_finite(texel) && (!alpha_matters || texel[3] == one);
  };
  std::atomic<bool> ready = true;
  parallel_for(texels.size(), kGrain, [&](size_t begin, size_t end) {
    if (ready && !std::all_of(&texels[begin], texels.data() + end, needs_nothing)) ready = false;
  });
  return ready;
}

class Loader {
 public:
  Loader(const ImageSource& source, const std::string& color_config, BlenderVersion version)
      : source_(source), color_config_(color_config), version_(version) {
    recipe_.ignore_alpha = source.alpha == AlphaMode::Ignored;
    recipe_.premultiplied = texture_.premultiplied = is_premultiplied(source);
  }

  Texture load() && {
    if (!source_.bytes.empty()) {
      plan(4, /*file_says_straight=*/true);
      adopt(source_.bytes);
    } else if (!source_.floats.empty()) {
      adopt(source_.floats);
    } else {
      decode();
    }
    return std::move(texture_);
  }

  Converter converter(const KilnImageInfo& info) {
    plan(info.channels, info.straight_alpha);
    return [info, recipe = recipe_, blank = texture_](uint32_t width, uint32_t height,
                                                      const ReadRows& read) {
      Texture texture = blank;
      texture.width = width;
      texture.height = height;
      const auto read_as = [&]<typename Sample>(Sample /*type*/) {
        const Texels<Sample> texels(size_t{width} * height);
        read(std::as_writable_bytes(texels.all));
        widen_to_rgba(texels.all, width, info.channels);
        if (is_ready<Sample>(texels.all, recipe)) return store(texels, texture);
        prepare<Sample>(texels.all, &texels, recipe, texture);
      };
      switch (info.type) {
        case kSampleUint8: read_as(uint8_t{}); break;
        case kSampleUint16: read_as(uint16_t{}); break;
        case kSampleHalf: read_as(Half{}); break;
        case kSampleFloat: read_as(float{}); break;
      }
      return texture;
    };
  }

 private:
  void plan(uint32_t channels, bool file_says_straight) {
    const bool straight = version_.has(Behaviour::AlphaSettingOverridesFile)
                              ? source_.alpha == AlphaMode::Straight
                              : file_says_straight;
    const bool has_alpha =
        channels == 4 || (channels == 2 && version_.has(Behaviour::GreyImagesPremultiplied));
    recipe_.multiply = recipe_.premultiplied && straight && has_alpha;
    try {
      recipe_.color_space = ColorSpace(source_, color_config_);
    } catch (const Error& error) {
      texture_.warning = "Image \"" + source_.name + "\" is taken as linear, not as \"" +
                         source_.color_space + "\": " + error.what();
    }
    texture_.srgb = recipe_.color_space.is_srgb();
  }

  template <typename Sample>
  void adopt(const Array<Sample>& samples) {
    texture_.width = source_.width;
    texture_.height = source_.height;
    const size_t count = size_t{source_.width} * source_.height;
    if (samples.size() % 4 != 0 || samples.size() / 4 != count) {
      throw Error(ErrorKind::InvalidArgument, "its pixels do not match its size");
    }
    const std::span texels(reinterpret_cast<const Texel<Sample>*>(samples.data()), count);
    if (!is_ready(texels, recipe_)) return prepare<Sample>(texels, nullptr, recipe_, texture_);
    texture_.format = kFormat<Sample>;
    texture_.texels = {std::as_bytes(texels), samples.owner()};
  }

  void decode() {
    const bool packed = !source_.file.empty();
    if (!packed && source_.path.empty()) throw Error(ErrorKind::File, "it has no pixels");
    if (!packed && !is_file(source_.path)) throw Error(ErrorKind::File, "there is no such file");

    const KilnImageModule& module = image_module();
    KilnImageMessage message{};
    KilnImageInfo info{};
    const std::string path = path_for_library(source_.path);
    const KilnImageFile file = {
        .path = path.c_str(),
        .contents = packed ? source_.file.data() : nullptr,
        .size = source_.file.size(),
        .frame = source_.movie_frame,
        .premultiply_webp = !version_.has(Behaviour::WebpKeepsStraightAlpha)};
    const std::unique_ptr<KilnImageReader, void (*)(KilnImageReader*)> reader(
        module.open_image(&file, &info, &message), module.close_image);
    if (!reader) throw Error(ErrorKind::File, message.text);
    texture_ = converter(info)(info.width, info.height, [&](std::span<std::byte> rows) {
      if (!module.read_image(reader.get(), rows.data(), &message))
        throw Error(ErrorKind::File, message.text);
    });
  }

  const ImageSource& source_;
  const std::string& color_config_;
  BlenderVersion version_;
  Recipe recipe_;
  Texture texture_;
};

Texture missing(const ImageSource& source, const std::string& cause) {
  Texture texture;
  const std::string place = source.path.empty() ? "" : " from " + source.path;
  texture.warning = "Image \"" + source.name + "\" cannot be loaded" + place + ": " + cause;
  return texture;
}

}  // namespace

bool is_premultiplied(const ImageSource& source) {
  return !source.is_data && source.alpha != AlphaMode::Ignored &&
         source.alpha != AlphaMode::ChannelPacked;
}

Converter converter_for(const KilnImageInfo& info, const ImageSource& source,
                        const std::string& color_config, BlenderVersion version) {
  return Loader(source, color_config, version).converter(info);
}

Texture load_texture(const ImageSource& source, const std::string& color_config,
                     BlenderVersion version) {
  try {
    return Loader(source, color_config, version).load();
  } catch (const Error& error) {
    return missing(source, error.what());
  } catch (const std::bad_alloc&) {
    return missing(source, "it does not fit in memory");
  }
}

}  // namespace kiln::image
