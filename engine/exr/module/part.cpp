#include "engine/exr/module/part.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <ranges>
#include <set>

namespace kiln::exr_module {
namespace {

std::string take_last_word(std::string& name) {
  const size_t dot = name.rfind('.');
  std::string word = dot == std::string::npos ? name : name.substr(dot + 1);
  name.resize(dot == std::string::npos ? 0 : dot);
  return word;
}

std::set<std::string> views_of(const OIIO::ImageSpec& spec) {
  std::set<std::string> views;
  if (const OIIO::ParamValue* list = spec.find_attribute("multiView")) {
    for (size_t i = 0; i < list->type().numelements(); ++i)
      views.insert(list->get_string_indexed(int(i)));
  }
  if (const std::string view(spec.get_string_attribute("view")); !view.empty()) views.insert(view);
  return views;
}

// A layer's name may have dots, so its metadata shows where it ends and the pass's name begins.
ChannelName parse(std::string text, const OIIO::ImageSpec& spec,
                  const std::map<std::string, Samples>& layers) {
  ChannelName name;
  name.letter = take_last_word(text);
  name.view = spec.get_string_attribute("view");
  if (std::string rest = text; views_of(spec).contains(take_last_word(rest)))
    name.view = take_last_word(text);
  for (const std::string& layer : std::views::keys(layers)) {
    if (text.starts_with(layer + ".")) name.layer = layer;
  }
  if (name.layer.empty()) {
    name.pass = take_last_word(text);
    name.layer = text;
  } else {
    name.pass = text.substr(name.layer.size() + 1);
  }
  return name;
}

}  // namespace

Part::Part(std::string path) : path_(std::move(path)), input_(OIIO::ImageInput::create("openexr")) {
  if (!input_) refuse("cannot be read: " + OIIO::geterror());
  if (!std::ifstream(std::filesystem::path(path_)))
    refuse("cannot be read: " + std::generic_category().message(errno));
  if (!input_->valid_file(path_)) refuse("is not an OpenEXR file");
  if (OIIO::ImageSpec first; !input_->open(path_, first))
    refuse("cannot be read: " + input_->geterror());
  while (input_->seek_subimage(int(subimages_.size()), 0)) {
    const OIIO::ImageSpec& spec = subimages_.emplace_back(input_->spec());
    if (spec.deep || spec.tile_width > 0) refuse("is deep or tiled, which no render's output is");
    if (spec.roi().xend != subimages_[0].roi().xend || spec.width != subimages_[0].width ||
        spec.roi().yend != subimages_[0].roi().yend || spec.height != subimages_[0].height)
      refuse("has layers of different sizes");
    read_samples(spec);
  }
  if (subimages_.empty()) refuse("cannot be read: " + input_->geterror());
  if (layers_.empty())
    refuse("does not say how many samples it holds, as the output of Kiln and Cycles does");
  for (const OIIO::ImageSpec& spec : subimages_) {
    std::vector<ChannelName>& names = names_.emplace_back();
    for (const std::string& text : spec.channelnames) {
      const std::pair place(int(names_.size() - 1), int(names.size()));
      if (!places_.emplace(names.emplace_back(parse(text, spec, layers_)), place).second)
        refuse("has the channel " + text + " twice");
    }
  }
}

void Part::read_samples(const OIIO::ImageSpec& spec) {
  constexpr std::string_view kStart = "cycles.";
  constexpr std::string_view kEnd = ".samples";
  for (const OIIO::ParamValue& attribute : spec.extra_attribs) {
    const std::string& name = attribute.name().string();
    if (name.size() <= kStart.size() + kEnd.size() || !name.starts_with(kStart) ||
        !name.ends_with(kEnd))
      continue;
    const std::string layer = name.substr(kStart.size(), name.size() - kStart.size() - kEnd.size());
    layers_[layer] = Samples::read(spec, layer);
    if (layers_[layer].count == 0)
      refuse("says that " + name + " is \"" + attribute.get_string() + "\"");
  }
}

bool Part::has_channels_of(const Part& other) const {
  return std::ranges::equal(std::views::keys(places_), std::views::keys(other.places_));
}

Samples Part::samples_of(const std::string& layer) const {
  return layers_.contains(layer) ? layers_.at(layer) : layers_.begin()->second;
}

void Part::select(Rows rows) {
  rows_ = rows;
  selected_.clear();
}

std::vector<float> Part::values(const ChannelName& name) {
  const auto [subimage, channel] = places_.at(name);
  const OIIO::ImageSpec& spec = subimages_[subimage];
  std::vector<float> result(size_t(rows_.count) * spec.width);
  std::vector<float>& all = selected_[subimage];
  if (all.empty()) {
    all.resize(result.size() * spec.nchannels);
    const int top = spec.y + rows_.first;
    if (!input_->read_scanlines(subimage, 0, top, top + rows_.count, 0, 0, spec.nchannels,
                                OIIO::TypeDesc::FLOAT, all.data()))
      refuse("is cut off or damaged: " + input_->geterror());
  }
  for (size_t i = 0; i < result.size(); ++i) result[i] = all[i * spec.nchannels + channel];
  return result;
}

void Part::refuse(const std::string& why) const { throw std::runtime_error(path_ + " " + why); }

}  // namespace kiln::exr_module
