#include "engine/schedule/shared_tile.h"

#include <algorithm>
#include <atomic>

#include "engine/base/stopwatch.h"
#include "engine/schedule/together.h"

namespace kiln {

SharedTile::SharedTile(std::span<FrameDevice* const> devices)
    : plan_(devices[0]->scene.passes), balance_(devices.size()) {
  for (FrameDevice* device : devices) {
    kernel::Launch launch = {};
    launch.scene = device->scene.view;
    shares_.push_back({device, launch});
  }
  totals_.device_rows.resize(devices.size());
}

void SharedTile::begin(const scene::Rect& rect, std::span<const std::byte> saved) {
  rect_ = rect;
  is_dealt_ = false;
  for (Share& share : shares_) {
    share.launch.film = share.owner->film.begin(rect, plan_);
    share.launch.quarters = {};
    share.rows = {};
  }
  if (saved.empty()) return;
  FrameDevice& first = *shares_[0].owner;
  shares_[0].rows = {0, rect.height};
  for (const FilmBuffer::Plane& plane : first.film.planes()) {
    const size_t bytes = plane.pixel_bytes * rect.width * rect.height;
    first.device.write(plane.data, saved.data(), bytes);
    saved = saved.subspan(bytes);
  }
}

// Copies those of the rows that others own.
void SharedTile::fetch(const Share& to, Rows rows) {
  for (const Share& from : shares_) {
    const Rows both = {std::max(rows.first, from.rows.first), std::min(rows.end, from.rows.end)};
    if (&from == &to || both.empty()) continue;
    const std::vector<FilmBuffer::Plane> sources = from.owner->film.planes();
    const std::vector<FilmBuffer::Plane> targets = to.owner->film.planes();
    for (size_t plane = 0; plane < sources.size(); ++plane) {
      const size_t row_bytes = sources[plane].pixel_bytes * rect_.width;
      const size_t offset = both.first * row_bytes;
      const size_t bytes = (both.end - both.first) * row_bytes;
      in_transit_.resize(std::max(in_transit_.size(), bytes));
      from.stream().read(in_transit_.data(), sources[plane].data + offset, bytes);
      to.owner->device.write(targets[plane].data + offset, in_transit_.data(), bytes);
    }
  }
}

void SharedTile::deal_rows() {
  if (std::exchange(is_dealt_, true)) return;
  edges_ = balance_.split((rect_.height + kernel::kBlockHeight - 1) / kernel::kBlockHeight);
  const auto rows_of = [&](size_t index) {
    return Rows{std::min(edges_[index] * kernel::kBlockHeight, rect_.height),
                std::min(edges_[index + 1] * kernel::kBlockHeight, rect_.height)};
  };
  for (size_t index = 0; index < shares_.size(); ++index) fetch(shares_[index], rows_of(index));
  for (size_t index = 0; index < shares_.size(); ++index) {
    Share& share = shares_[index];
    share.rows = rows_of(index);
    share.batch = share.rows.empty()
                      ? kernel::Batch{}
                      : share.owner->film.pixels_to_sample(share.stream(), share.launch,
                                                           share.rows.first, share.rows.end);
  }
}

// Samples fall into the quarters of the rows next to their own, which another device may own.
void SharedTile::each_spill(const std::function<void(const Spill&)>& visit) const {
  if (plan_.layers[kernel::kQuarters] == 0) return;
  for (const Share& from : shares_) {
    for (const Share& to : shares_) {
      const bool is_above = to.rows.first == from.rows.end;
      if (from.rows.empty() || to.rows.empty() || !(is_above || to.rows.end == from.rows.first))
        continue;
      const size_t row = is_above ? to.rows.first : to.rows.end - 1;
      for (size_t layer = 0; layer < kernel::kQuarterLayerCount; ++layer) {
        const size_t place = (layer * rect_.height + row) * rect_.width;
        visit({from, to, from.launch.film.planes[kernel::kQuarters] + place,
               to.launch.film.planes[kernel::kQuarters] + place});
      }
    }
  }
}

void SharedTile::hand_over(const Spill& spill) const {
  std::vector<kernel::float4> spilled(rect_.width), sums(rect_.width);
  const size_t bytes = std::span(sums).size_bytes();
  spill.from.stream().read(spilled.data(), spill.source, bytes);
  spill.to.stream().read(sums.data(), spill.target, bytes);
  for (size_t x = 0; x < sums.size(); ++x) sums[x] = sums[x] + spilled[x];
  spill.to.owner->device.write(spill.target, sums.data(), bytes);
}

// Shadow catchers take a second pass over the same paths.
uint32_t SharedTile::trace(const Share& share, const std::function<void(double)>& poll,
                           const std::stop_token& stop) const {
  if (share.batch.pixel_count == 0) return 0;
  const bool has_catcher_pass = plan_.layers[kernel::kUnshadowed] > 0;
  const double part = has_catcher_pass ? 0.5 : 1;
  Wavefront& wavefront = share.owner->wavefront;
  kernel::Launch launch = share.launch;
  launch.batch = share.batch;
  launch.batch.path_flags = plan_.layers[kernel::kGuideAlbedo] > 0 ? kernel::kNeedsGuides : 0U;
  const uint32_t faults = wavefront.run(launch, [&](double done) { poll(done * part); }, stop);
  if (plan_.layers[kernel::kFirstMotion] > 0 &&
      launch.batch.first_sample == launch.film.first_sample) {
    share.stream().launch(kernel::Stage::find_motion, launch, launch.batch.pixel_count);
    share.stream().wait();
  }
  if (!has_catcher_pass) return faults;
  launch.batch.path_flags = kernel::kCatcherPass;
  return faults | wavefront.run(launch, [&](double done) { poll(part + done * part); }, stop);
}

void SharedTile::sample(uint32_t first, uint32_t count, const std::function<void(double)>& poll,
                        const std::stop_token& stop) {
  deal_rows();
  std::vector<std::atomic<double>> started(shares_.size());
  std::vector<double> seconds(shares_.size());
  std::atomic<uint32_t> faults = 0;
  // The slowest device decides, so that a stuck one shows as no progress.
  const auto poll_all = [&] {
    double least = 1;
    for (const std::atomic<double>& share : started) least = std::min(least, share.load());
    poll(least);
  };
  const auto work = [&](size_t index, const std::stop_token& halt) {
    const Stopwatch watch;
    take_samples(shares_[index].batch, first, count);
    const auto note = [&](double share) {
      started[index] = share;
      if (index == 0) poll_all();
    };
    faults |= trace(shares_[index], note, halt);
    started[index] = 1;
    seconds[index] = watch.seconds();
  };
  each_spill([&](const Spill& spill) {
    spill.from.owner->device.clear(spill.source, rect_.width * sizeof *spill.source);
  });
  run_together(shares_.size(), work, poll_all, stop);
  each_spill([&](const Spill& spill) { hand_over(spill); });

  totals_.faults |= faults;
  for (size_t index = 0; index < shares_.size(); ++index) {
    const Share& share = shares_[index];
    const uint64_t rows = share.rows.end - share.rows.first;
    totals_.paths += std::min<uint64_t>(share.batch.pixel_count, rows * rect_.width) * count;
    totals_.device_rows[index] += rows * count;
  }
  if (shares_.size() == 1) return;
  balance_.learn(edges_, seconds);
  is_dealt_ = false;
}

// The denoiser looks far, so the first device takes over all rows.
SharedTile::Share& SharedTile::gathered() {
  Share& first = shares_[0];
  fetch(first, {0, rect_.height});
  for (Share& share : shares_) share.rows = {};
  first.rows = {0, rect_.height};
  is_dealt_ = false;
  return first;
}

bool SharedTile::steer(const kernel::Steering& steering, const FilmBuffer::Denoise& denoise) {
  const Share& first = gathered();
  return first.owner->film.steer(first.stream(), first.launch, steering, denoise);
}

void SharedTile::denoise_quarters(const kernel::Quarters& quarters,
                                  const FilmBuffer::DenoiseQuarters& denoise) {
  Share& first = gathered();
  first.launch.quarters =
      first.owner->film.denoise_quarters(first.stream(), first.launch, quarters, denoise);
}

uint32_t SharedTile::mean_samples(uint32_t samples) {
  const Share& first = gathered();
  return first.owner->film.mean_samples(first.stream(), samples);
}

// A pixel's neighbours have a say, so each device also judges the row on either side of its own.
void SharedTile::check_convergence(const kernel::ConvergenceCheck& check) {
  for (const Share& share : shares_) {
    if (!share.rows.empty()) fetch(share, {std::max(share.rows.first, 1U) - 1, share.rows.end + 1});
  }
  for (const Share& share : shares_) {
    if (!share.rows.empty())
      share.owner->film.check_convergence(share.stream(), share.launch, check);
  }
  is_dealt_ = false;
}

bool SharedTile::has_noisy_pixels() {
  deal_rows();
  return std::ranges::any_of(shares_, [](const Share& s) { return s.batch.pixel_count > 0; });
}

std::vector<PassPixels> SharedTile::resolve(uint32_t samples, double seconds) {
  const Share& first = shares_[0];
  fetch(first, {0, rect_.height});
  return first.owner->film.resolve(first.stream(), first.launch, samples, seconds);
}

void SharedTile::read(std::span<std::byte> state) {
  const Share& first = shares_[0];
  fetch(first, {0, rect_.height});
  for (const FilmBuffer::Plane& plane : first.owner->film.planes()) {
    const size_t bytes = plane.pixel_bytes * rect_.width * rect_.height;
    first.stream().read(state.data(), plane.data, bytes);
    state = state.subspan(bytes);
  }
}

}  // namespace kiln
