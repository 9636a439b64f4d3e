#include "engine/exr/module/merge.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <ranges>

#include "engine/exr/module/part.h"

namespace kiln::exr_module {
namespace {

using Values = std::vector<float>;

constexpr const char* kSampleCount = "Debug Sample Count";

// These show what a pixel's first sample hit.
bool is_from_first_sample(const std::string& pass) {
  return pass == "Depth" || pass == "Position" || pass == "IndexOB" || pass == "IndexMA" ||
         pass == "Object Index" || pass == "Material Index";
}

// Such as "CryptoObject" for the pass "CryptoObject01"; else empty.
std::string matte_of(const std::string& pass) {
  const size_t end = pass.find_last_not_of("0123456789") + 1;
  return pass.starts_with("Crypto") && end + 2 == pass.size() ? pass.substr(0, end) : "";
}

// The colour pass that a light pass was divided by, in Blender 4's names or Blender 5's.
std::string divisor_of(const std::string& pass) {
  for (const std::string lobe : {"Diff", "Gloss", "Trans"}) {
    if (pass == lobe + "Dir" || pass == lobe + "Ind") return lobe + "Col";
  }
  for (const std::string lobe : {"Diffuse ", "Glossy ", "Transmission "}) {
    if (pass == lobe + "Direct" || pass == lobe + "Indirect") return lobe + "Color";
  }
  return "";
}

// The merged values of some rows.
class Blend {
 public:
  Blend(std::vector<Part>& parts, Rows rows)
      : parts_(parts), pixels_(size_t(rows.count) * parts[0].subimages()[0].width) {
    for (Part& part : parts_) part.select(rows);
  }

  Values channel(const ChannelName& name) {
    if (is_from_first_sample(name.pass)) return parts_[0].values(name);
    if (name.pass == kSampleCount) return sample_share(name);
    if (!matte_of(name.pass).empty()) {
      if (!mattes_.contains(name)) merge_matte(name);
      if (mattes_.contains(name)) return mattes_.at(name);
    }
    return mean(name);
  }

 private:
  // How many samples each pixel of a part had. The pass holds their share of the layer's.
  Values samples_of(Part& part, const ChannelName& name) const {
    const ChannelName pass = name.sibling(kSampleCount, "X");
    Values samples = part.has(pass) ? part.values(pass) : Values(pixels_, 1);
    const auto count = float(part.samples_of(name.layer).count);
    for (float& share : samples) share *= count;
    return samples;
  }

  Values sample_share(const ChannelName& name) const {
    double total = 0;
    for (const Part& part : parts_) total += double(part.samples_of(name.layer).count);
    Values share(pixels_);
    for (Part& part : parts_) {
      const Values samples = samples_of(part, name);
      for (size_t i = 0; i < pixels_; ++i) share[i] += float(samples[i] / total);
    }
    return share;
  }

  // A light pass is weighted by its colour too, so that the passes still add up to Combined.
  Values mean(const ChannelName& name) const {
    const ChannelName divisor = name.sibling(divisor_of(name.pass), name.letter);
    std::vector<double> sums(pixels_), weights(pixels_), plain_sums(pixels_), counts(pixels_);
    for (Part& part : parts_) {
      const Values values = part.values(name);
      const Values samples = samples_of(part, name);
      const bool is_divided = !divisor.pass.empty() && part.has(divisor);
      const Values colours = is_divided ? part.values(divisor) : Values(pixels_, 1);
      for (size_t i = 0; i < pixels_; ++i) {
        weights[i] += double(samples[i]) * colours[i];
        sums[i] += double(samples[i]) * colours[i] * values[i];
        counts[i] += samples[i];
        plain_sums[i] += double(samples[i]) * values[i];
      }
    }
    Values result(pixels_);
    for (size_t i = 0; i < pixels_; ++i) {
      if (weights[i] != 0) {
        result[i] = float(sums[i] / weights[i]);
      } else if (counts[i] != 0) {
        result[i] = float(plain_sums[i] / counts[i]);
      }
    }
    return result;
  }

  // Each rank is the channel of an id and that of its coverage.
  std::vector<std::pair<ChannelName, ChannelName>> ranks_of(const ChannelName& name) const {
    const std::string letters = std::islower(name.letter[0]) != 0 ? "rgba" : "RGBA";
    std::vector<std::pair<ChannelName, ChannelName>> ranks;
    for (size_t rank = 0;; ++rank) {
      const std::string pass =
          matte_of(name.pass) + (rank < 20 ? "0" : "") + std::to_string(rank / 2);
      const ChannelName id = name.sibling(pass, {letters[rank % 2 * 2]});
      const ChannelName coverage = name.sibling(pass, {letters[rank % 2 * 2 + 1]});
      if (!parts_[0].has(id) || !parts_[0].has(coverage)) return ranks;
      ranks.emplace_back(id, coverage);
    }
  }

  // Adds up the coverage of each id, and ranks the ids anew.
  void merge_matte(const ChannelName& name) {
    struct Entry {
      uint32_t id;
      double samples;
    };
    const auto ranks = ranks_of(name);
    std::vector<std::vector<Entry>> entries(pixels_);
    std::vector<double> counts(pixels_);
    for (Part& part : parts_) {
      const Values samples = samples_of(part, name);
      for (size_t i = 0; i < pixels_; ++i) counts[i] += samples[i];
      for (const auto& [id_name, coverage_name] : ranks) {
        const Values ids = part.values(id_name);
        const Values coverage = part.values(coverage_name);
        for (size_t i = 0; i < pixels_; ++i) {
          if (!(coverage[i] * samples[i] > 0)) continue;
          const auto id = std::bit_cast<uint32_t>(ids[i]);
          auto entry = std::ranges::find(entries[i], id, &Entry::id);
          if (entry == entries[i].end()) entry = entries[i].insert(entry, {id, 0});
          entry->samples += double(coverage[i]) * samples[i];
        }
      }
    }
    for (std::vector<Entry>& pixel : entries)
      std::ranges::stable_sort(pixel, std::greater(), &Entry::samples);
    for (size_t rank = 0; rank < ranks.size(); ++rank) {
      Values& ids = mattes_[ranks[rank].first] = Values(pixels_);
      Values& coverage = mattes_[ranks[rank].second] = Values(pixels_);
      for (size_t i = 0; i < pixels_; ++i) {
        if (rank >= entries[i].size()) continue;
        ids[i] = std::bit_cast<float>(entries[i][rank].id);
        coverage[i] = float(entries[i][rank].samples / counts[i]);
      }
    }
  }

  std::vector<Part>& parts_;
  size_t pixels_;
  std::map<ChannelName, Values> mattes_;
};

void check_alike(const Part& first, const Part& part, bool any_scene) {
  const auto refuse = [&](const std::string& why) {
    throw std::runtime_error(first.path() + " and " + part.path() + " " + why);
  };
  const OIIO::ImageSpec& a = first.subimages()[0];
  const OIIO::ImageSpec& b = part.subimages()[0];
  if (a.x != b.x || a.y != b.y || a.width != b.width || a.height != b.height)
    refuse("differ in size");
  if (!first.has_channels_of(part)) refuse("have different layers or passes");
  const std::string frame_a = a.get_string_attribute("Frame");
  const std::string frame_b = b.get_string_attribute("Frame");
  if (!frame_a.empty() && !frame_b.empty() && frame_a != frame_b)
    refuse("are of different frames, " + frame_a + " and " + frame_b);
  for (const auto& [layer, one] : first.layers()) {
    const Samples other = part.samples_of(layer);
    if (!any_scene && !one.scene.empty() && !other.scene.empty() && one.scene != other.scene)
      refuse("are of different scenes, or of a scene that changed: --force merges them anyway");
    if (const std::optional<uint64_t> shared = one.first_shared_with(other)) {
      refuse("both hold sample " + std::to_string(*shared) +
             ": give each part its own range of samples");
    }
  }
}

std::map<std::string, Samples> merged_samples(const std::vector<Part>& parts) {
  std::map<std::string, Samples> layers;
  for (const std::string& layer : std::views::keys(parts[0].layers())) {
    for (const Part& part : parts) layers[layer].add(part.samples_of(layer));
  }
  return layers;
}

std::vector<OIIO::ImageSpec> merged_headers(const std::vector<Part>& parts) {
  std::vector<OIIO::ImageSpec> specs = parts[0].subimages();
  for (const auto& [layer, samples] : merged_samples(parts)) {
    for (OIIO::ImageSpec& spec : specs) samples.write(spec, layer);
  }
  // A lossy codec would spoil the ids, and add its error a second time.
  for (OIIO::ImageSpec& spec : specs) spec.attribute("compression", "zip");
  return specs;
}

}  // namespace

std::string merge(const std::vector<std::string>& paths, bool any_scene, const char* output) {
  std::vector<Part> parts;
  for (const std::string& path : paths) {
    const Part& part = parts.emplace_back(path);
    for (size_t other = 0; other + 1 < parts.size(); ++other)
      check_alike(parts[other], part, any_scene);
  }
  std::ranges::stable_sort(parts, {}, [](const Part& part) {
    const std::vector<Samples::Range>& ranges = part.layers().begin()->second.ranges;
    return ranges.empty() ? 0 : ranges[0].first;
  });
  write_exr(output, merged_headers(parts), [&](int subimage, Rows rows, std::span<float> out) {
    Blend blend(parts, rows);
    const std::vector<ChannelName>& names = parts[0].channels(subimage);
    for (size_t channel = 0; channel < names.size(); ++channel) {
      const Values values = blend.channel(names[channel]);
      for (size_t i = 0; i < values.size(); ++i) out[i * names.size() + channel] = values[i];
    }
  });
  for (const auto& [layer, samples] : merged_samples(parts)) {
    if (const std::string missing = samples.missing(); !missing.empty())
      return "No part holds the samples " + missing + " of the layer \"" + layer + "\"";
  }
  return "";
}

}  // namespace kiln::exr_module
