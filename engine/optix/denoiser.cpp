#include "engine/optix/denoiser.h"

#include "engine/base/install.h"
#include "engine/base/system_names.h"
#include "engine/optix/runtime.h"

namespace kiln::optix {
namespace {

Buffer buffer_on(Device& gpu) { return {gpu, "the denoiser", Memory::Working}; }

// OptiX wants the way from the last frame to this one.
std::vector<float> flow_of(std::span<const float> motion) {
  std::vector<float> flow(motion.size() / 3 * 2);
  for (size_t i = 0; i < flow.size(); ++i) flow[i] = -motion[i / 2 * 3 + i % 2];
  return flow;
}

}  // namespace

Denoiser::Denoiser(std::unique_ptr<Device> gpu)
    : gpu_(std::move(gpu)),
      api_(open_api(module_file("kiln_optix"), optix_driver().c_str())),
      stream_(gpu_->open_stream()),
      still_{buffer_on(*gpu_)},
      temporal_{buffer_on(*gpu_)},
      scratch_(buffer_on(*gpu_)),
      color_(buffer_on(*gpu_)),
      albedo_(buffer_on(*gpu_)),
      normal_(buffer_on(*gpu_)),
      flow_(buffer_on(*gpu_)),
      output_(buffer_on(*gpu_)),
      guide_(buffer_on(*gpu_)),
      last_output_(buffer_on(*gpu_)),
      last_guide_(buffer_on(*gpu_)) {
  gpu_->make_current();
  check(api_->start());
}

Denoiser::~Denoiser() {
  gpu_->make_current();
  for (Network* const network : {still_.network, temporal_.network}) {
    if (network != nullptr) api_->close_network(network);
  }
}

void Denoiser::check(Result result) const { optix::check(*api_, result, "denoising"); }

bool Denoiser::prepare(Model& model, const DenoiseFrame& frame) {
  gpu_->make_current();
  const NetworkKind kind = {&model == &temporal_, !frame.albedo.empty(), !frame.normal.empty()};
  if (model.network == nullptr || model.kind != kind) {
    if (model.network != nullptr) api_->close_network(std::exchange(model.network, nullptr));
    model.setup = {};
    check(api_->open_network(kind, &model.network));
    model.kind = kind;
  }
  if (model.setup.width == frame.width && model.setup.height == frame.height) return true;
  model.setup = {};
  NetworkSetup setup = {frame.width, frame.height};
  check(api_->measure_network(model.network, &setup));
  setup.state = model.state.reserve<std::byte>(setup.state_bytes);
  check(api_->set_up_network(model.network, stream_->handle(), setup,
                             scratch_.reserve<std::byte>(setup.scratch_bytes)));
  model.setup = setup;
  return false;
}

DenoiserImages Denoiser::upload(const DenoiseFrame& frame) {
  return {.channels = uint32_t(frame.color.size() / frame.width / frame.height),
          .color = color_.upload(frame.color),
          .albedo = albedo_.upload(frame.albedo),
          .normal = normal_.upload(frame.normal),
          .output = output_.reserve<float>(frame.color.size())};
}

void Denoiser::run(Model& model, const DenoiserImages& images, std::span<float> color) {
  check(api_->denoise(model.network, stream_->handle(), model.setup, scratch_.as<void>(), images));
  stream_->read(color.data(), images.output, color.size_bytes());
}

void Denoiser::denoise(const DenoiseFrame& frame) {
  prepare(still_, frame);
  run(still_, upload(frame), frame.color);
}

void Denoiser::denoise_in_sequence(const DenoiseFrame& frame, std::span<const float> motion,
                                   bool follows) {
  const bool has_history =
      prepare(temporal_, frame) && last_output_.bytes() >= frame.color.size_bytes();
  const size_t pixels = size_t{frame.width} * frame.height;
  const size_t guide_bytes = pixels * temporal_.setup.guide_bytes_per_pixel;
  DenoiserImages images = upload(frame);
  images.follows = follows && has_history;
  images.flow = flow_.upload(images.follows ? flow_of(motion) : std::vector<float>(2 * pixels));
  images.last_output = images.follows ? last_output_.as<float>() : images.color;
  images.guide = guide_.reserve<std::byte>(guide_bytes);
  images.last_guide = last_guide_.reserve<std::byte>(guide_bytes);
  if (!images.follows) gpu_->clear(last_guide_.as<void>(), guide_bytes);
  run(temporal_, images, frame.color);
  last_output_.swap(output_);
  last_guide_.swap(guide_);
}

}  // namespace kiln::optix
