#include "engine/film/film_buffer.h"

#include <algorithm>
#include <numeric>

#include "kernel/film/planes.h"

namespace kiln {
namespace {

using kernel::ConvergenceCheck;

uint32_t round_up(uint32_t value, uint32_t step) { return (value + step - 1) / step * step; }

size_t layer_count(const PassPlan& plan) {
  return std::accumulate(plan.layers.begin(), plan.layers.end(), size_t{0});
}

// Two halves and their guides for steering, and later the quarters.
size_t denoiser_bytes(uint64_t pixels, const PassPlan& plan) {
  return std::max(4 * plan.layers[kernel::kSteering], plan.layers[kernel::kQuarters]) * pixels *
         sizeof(kernel::float3);
}

// Paths are traced in waves, so a pixel's time is its share of the rays.
void share_out(double total, std::span<float> weights) {
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (float& weight : weights) weight = float(weight * total / std::max(sum, 1.0));
}

}  // namespace

size_t FilmBuffer::bytes_per_pixel(const PassPlan& plan) {
  return layer_count(plan) * sizeof(kernel::float4) + (plan.is_adaptive ? sizeof(uint32_t) : 0);
}

bool FilmBuffer::has_room(uint64_t pixels, const PassPlan& plan) const {
  const auto growth = [](const Buffer& buffer, uint64_t bytes) {
    return bytes - std::min<uint64_t>(bytes, buffer.bytes());
  };
  const uint64_t more = growth(sums_, pixels * bytes_per_pixel(plan)) +
                        growth(pictures_, denoiser_bytes(pixels, plan)) +
                        growth(list_, plan.lists_pixels ? (pixels + 1) * sizeof(uint32_t) : 0);
  // The rest is for the denoiser and other programs.
  return more == 0 || more <= device_.free_bytes() / 4 * 3;
}

kernel::FilmView FilmBuffer::begin(const scene::Rect& rect, const PassPlan& plan) {
  plan_ = &plan;
  const size_t pixels = size_t{rect.width} * rect.height;
  device_.clear(sums_.reserve<std::byte>(pixels * bytes_per_pixel(plan)),
                pixels * bytes_per_pixel(plan));
  size_t channels = 0;
  for (const PassPlan::Pass& pass : plan.passes) channels += pass.recipe.channels;
  pixels_.reserve<float>(pixels * channels);

  view_ = plan.settings;
  view_.x = rect.x;
  view_.y = rect.y;
  view_.width = rect.width;
  view_.height = rect.height;
  view_.aovs = aovs_.upload(plan.aovs);
  auto* next = sums_.as<kernel::float4>();
  for (size_t plane = 0; plane < plan.layers.size(); ++plane) {
    if (plan.layers[plane] > 0) view_.planes[plane] = next;
    next += plan.layers[plane] * pixels;
  }
  if (plan.is_adaptive) view_.pixel_states = reinterpret_cast<uint32_t*>(next);
  if (plan.lists_pixels) list_.reserve<uint32_t>(pixels + 1);
  pictures_.reserve<std::byte>(denoiser_bytes(pixels, plan));
  return view_;
}

std::vector<FilmBuffer::Plane> FilmBuffer::planes() const {
  const size_t bytes = size_t{view_.width} * view_.height * sizeof(kernel::float4);
  std::vector<Plane> planes;
  for (size_t layer = 0; layer < layer_count(*plan_); ++layer)
    planes.push_back({sums_.as<std::byte>() + layer * bytes, sizeof(kernel::float4)});
  if (plan_->is_adaptive)
    planes.push_back({reinterpret_cast<std::byte*>(view_.pixel_states), sizeof(uint32_t)});
  return planes;
}

kernel::Batch FilmBuffer::rows(uint32_t first, uint32_t end) const {
  kernel::Batch batch = {};
  batch.first_row = first;
  batch.pixel_count =
      round_up(view_.width, kernel::kBlockWidth) * round_up(end - first, kernel::kBlockHeight);
  return batch;
}

void FilmBuffer::check_convergence(Stream& stream, kernel::Launch launch, ConvergenceCheck check) {
  launch.batch = rows(0, view_.height);
  launch.check = check;
  for (const ConvergenceCheck::Step step :
       {ConvergenceCheck::Step::Judge, ConvergenceCheck::Step::Spread}) {
    launch.check.step = step;
    stream.launch(kernel::Stage::review_pixels, launch, launch.batch.pixel_count);
  }
  stream.wait();
}

bool FilmBuffer::steer(Stream& stream, kernel::Launch launch, kernel::Steering steering,
                       const Denoise& denoise) {
  using enum kernel::Steering::Step;
  const uint32_t pixels = view_.width * view_.height;
  steering.halves[0] = pictures_.as<kernel::float3>();
  steering.halves[1] = steering.halves[0] + pixels;
  steering.albedo = steering.halves[1] + pixels;
  steering.normal = steering.albedo + pixels;
  launch.steering = steering;
  const auto run = [&](std::initializer_list<kernel::Steering::Step> steps) {
    for (const kernel::Steering::Step step : steps) {
      launch.steering.step = step;
      stream.launch(kernel::Stage::steer_pixels, launch, pixels);
    }
    stream.wait();
  };
  run({Split});
  if (!denoise({.width = view_.width,
                .height = view_.height,
                .colors = {&steering.halves[0]->x, &steering.halves[1]->x},
                .albedo = &steering.albedo->x,
                .normal = &steering.normal->x,
                .is_on_gpu = stream.handle() != nullptr}))
    return false;
  run({Compare, Blur, Plan});
  return true;
}

kernel::Quarters FilmBuffer::denoise_quarters(Stream& stream, kernel::Launch launch,
                                              kernel::Quarters quarters,
                                              const DenoiseQuarters& denoise) {
  const uint32_t count = 4 * view_.width * view_.height;
  quarters.light = pictures_.as<kernel::float3>();
  quarters.albedo = quarters.light + count;
  quarters.normal = quarters.albedo + count;
  launch.quarters = quarters;
  stream.launch(kernel::Stage::gather_quarters, launch, count);
  stream.wait();
  const bool is_done = denoise({.width = 2 * view_.width,
                                .height = 2 * view_.height,
                                .color = &quarters.light->x,
                                .albedo = &quarters.albedo->x,
                                .normal = &quarters.normal->x,
                                .is_on_gpu = stream.handle() != nullptr});
  return is_done ? quarters : kernel::Quarters{};
}

uint32_t FilmBuffer::mean_samples(Stream& stream, uint32_t samples) const {
  if (!plan_->is_adaptive) return samples;
  std::vector<uint32_t> states(size_t{view_.width} * view_.height);
  stream.read(states.data(), view_.pixel_states, std::span(states).size_bytes());
  kernel::FilmView on_host = view_;
  on_host.pixel_states = states.data();
  uint64_t total = 0;
  for (uint32_t place = 0; place < states.size(); ++place)
    total += kernel::samples_taken(on_host, place, samples);
  return uint32_t(total / states.size());
}

kernel::Batch FilmBuffer::pixels_to_sample(Stream& stream, kernel::Launch launch,
                                           uint32_t first_row, uint32_t end_row) {
  kernel::Batch batch = rows(first_row, end_row);
  if (!plan_->lists_pixels) return batch;
  auto* list = list_.as<uint32_t>();
  device_.clear(list, sizeof *list);
  launch.batch = batch;
  launch.check = {ConvergenceCheck::Step::List, 0, 0, 0, 0, list};
  stream.launch(kernel::Stage::review_pixels, launch, batch.pixel_count);
  stream.read(&batch.pixel_count, list, sizeof *list);
  batch.pixels = list + 1;
  return batch;
}

std::vector<PassPixels> FilmBuffer::resolve(Stream& stream, kernel::Launch launch, uint32_t samples,
                                            double seconds) {
  std::vector<PassPixels> passes;
  auto* next = pixels_.as<float>();
  for (const PassPlan::Pass& pass : plan_->passes) {
    const kernel::Resolve& recipe = pass.recipe;
    const uint32_t values = view_.width * view_.height * recipe.channels;
    launch.resolve = recipe;
    launch.resolve.pixels = next;
    launch.resolve.samples = samples;
    stream.launch(kernel::Stage::resolve_film, launch, values);
    if (recipe.plane == kernel::kRays) {
      stream.wait();
      share_out(1000 * seconds, {next, values});
    }
    passes.push_back({pass.name, recipe.channels, {next, values}, pass.requested});
    next += values;
  }
  stream.wait();
  return passes;
}

uint32_t work_per_sample(const kernel::Batch& batch) {
  return round_up(batch.pixel_count, kernel::kBlockPixels);
}

void take_samples(kernel::Batch& batch, uint32_t first, uint32_t count) {
  batch.first_sample = first;
  batch.sample_count = count;
  batch.work_count = work_per_sample(batch) * count;
}

}  // namespace kiln
