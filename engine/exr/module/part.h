#pragma once

#include <map>
#include <memory>
#include <string>

#include "engine/exr/module/output.h"
#include "engine/exr/module/samples.h"

namespace kiln::exr_module {

// Blender calls a channel "Layer.Pass.R", or with several views in one part "Layer.Pass.View.R".
struct ChannelName {
  std::string layer;
  std::string view;
  std::string pass;
  std::string letter;
  auto operator<=>(const ChannelName&) const = default;
  ChannelName sibling(const std::string& other_pass, const std::string& other_letter) const {
    return {.layer = layer, .view = view, .pass = other_pass, .letter = other_letter};
  }
};

// An EXR file that a render has saved. Failures throw an exception that names it.
class Part {
 public:
  explicit Part(std::string path);

  const std::string& path() const { return path_; }
  const std::vector<OIIO::ImageSpec>& subimages() const { return subimages_; }
  const std::vector<ChannelName>& channels(int subimage) const { return names_[subimage]; }
  bool has(const ChannelName& name) const { return places_.contains(name); }
  bool has_channels_of(const Part& other) const;

  const std::map<std::string, Samples>& layers() const { return layers_; }
  // A layer that was not rendered, such as the compositor's, has the samples of the first that was.
  Samples samples_of(const std::string& layer) const;

  // Makes these the rows that values() gives.
  void select(Rows rows);
  std::vector<float> values(const ChannelName& name);

 private:
  void read_samples(const OIIO::ImageSpec& spec);
  [[noreturn]] void refuse(const std::string& why) const;

  std::string path_;
  std::unique_ptr<OIIO::ImageInput> input_;
  std::vector<OIIO::ImageSpec> subimages_;
  std::vector<std::vector<ChannelName>> names_;
  std::map<ChannelName, std::pair<int, int>> places_;  // The subimage, and the channel in it.
  std::map<std::string, Samples> layers_;
  Rows rows_ = {};
  std::map<int, std::vector<float>> selected_;  // By subimage.
};

}  // namespace kiln::exr_module
