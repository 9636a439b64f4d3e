#include "engine/schedule/frame.h"

#include <algorithm>
#include <limits>
#include <optional>

#include "engine/base/error.h"
#include "engine/base/stopwatch.h"
#include "engine/checkpoint/checkpoint_file.h"
#include "engine/film/adaptive.h"
#include "engine/scene/limits.h"
#include "engine/scene/validate.h"
#include "engine/schedule/shared_tile.h"
#include "engine/schedule/tiling.h"

namespace kiln {
namespace {

constexpr uint64_t kLargestBatch = uint64_t{1} << 31;
constexpr double kTimeLimitStep = 0.5;
constexpr double kSharingStep = 4;  // Seconds after which the rows are dealt anew.
constexpr double kNever = std::numeric_limits<double>::infinity();

uint64_t area(const scene::Rect& rect) { return uint64_t{rect.width} * rect.height; }

class Frame {
 public:
  Frame(const scene::Scene& scene, const RenderOptions& options,
        std::span<FrameDevice* const> devices, RenderListener& listener,
        const std::stop_token& stop)
      : scene_(scene),
        settings_(scene.settings),
        options_(options),
        devices_(devices),
        listener_(listener),
        stop_(stop),
        divider_(std::max(options.divider, 1U)),
        region_(region_of(settings_, divider_)),
        samples_(std::max(options.sample_limit > 0
                              ? std::min(options.sample_limit, settings_.samples)
                              : settings_.samples,
                          1U)),
        pixel_bytes_(FilmBuffer::bytes_per_pixel(devices[0]->scene.passes)),
        tile_(devices),
        schedule_(settings_, devices[0]->scene.features.steers) {}

  const SharedTile::Totals& render() {
    const std::vector<scene::Rect> tiles = lay_out_tiles();
    progress_ = {.phase = Phase::Rendering,
                 .activity = "Rendering",
                 .sample_count = samples_,
                 .tile_count = uint32_t(tiles.size())};
    for (const FrameDevice* each : devices_) {
      if (each->device.memory().spilled_bytes() > 0) progress_.activity = "Using host memory";
    }
    for (const scene::Rect& rect : tiles) {
      render_tile(rect);
      finished_pixels_ += double(area(rect));
      ++progress_.tile;
      progress_.sample = 0;
    }
    return tile_.totals();
  }

 private:
  std::vector<scene::Rect> lay_out_tiles() {
    uint32_t size = std::clamp(settings_.tile_size, scene::kSmallestTile, scene::kLargestTile);
    if (options_.interactive) {
      scene::check_limit("The viewport", area(region_), scene::kMaxViewportPixels, "pixels");
      size = scene::kMaxResolution;
    }
    for (FrameDevice* each : devices_) {
      each->wavefront.prepare(pixels_of_largest_tile(region_, size) * samples_,
                              each->scene.features, options_.time_kernels, options_.interactive);
      while (!options_.interactive && size >= 2 * scene::kSmallestTile &&
             !each->film.has_room(pixels_of_largest_tile(region_, size), each->scene.passes))
        size /= 2;
    }
    if (options_.checkpoint_path.empty()) return split_into_tiles(region_, size);

    wait_for_disk("Reading the checkpoint");
    checkpoint_.emplace(
        options_.checkpoint_path,
        checkpoint::Description{checkpoint::fingerprint_of(scene_, stop_), pixel_bytes_, size});
    std::vector<scene::Rect> tiles = split_into_tiles(region_, checkpoint_->tile_size());
    checkpoint_->set_tiles(tiles.size(), area(tiles[0]) * pixel_bytes_);
    return tiles;
  }

  // While a GPU renders, a long silence would be taken for a hang.
  void wait_for_disk(const char* activity) {
    Progress paused = progress_;
    paused.phase = Phase::Preparing;
    paused.activity = activity;
    listener_.on_progress(paused);
  }

  double share_done(double samples, double seconds) const {
    const double of_time = settings_.time_limit > 0 ? seconds / settings_.time_limit : 0;
    return std::min(std::max(samples / samples_, of_time), 1.0);
  }

  // `done` counts the tile's samples, and may have a fraction.
  void report(const scene::Rect& rect, double done, double seconds) {
    const double pixels = finished_pixels_ + share_done(done, seconds) * double(area(rect));
    progress_.fraction = std::max(progress_.fraction, pixels / double(area(region_)));
    progress_.sample = uint32_t(done);
    const double gained = progress_.fraction - resumed_pixels_ / double(area(region_));
    progress_.seconds_left =
        gained > 1e-9 ? watch_.seconds() * (1 - progress_.fraction) / gained : -1;
    progress_.device_bytes = devices_[0]->device.used_bytes();
    progress_.waves = 0;
    for (const FrameDevice* each : devices_) progress_.waves += each->wavefront.finished_waves();
    listener_.on_progress(progress_);
  }

  // Each batch ends with a few nearly empty waves, so it is as long as all that waits for its end
  // allows. `taken` samples took `seconds`.
  uint32_t affordable_batch(uint32_t taken, double seconds, double seconds_left) const {
    const bool is_shared = devices_.size() > 1;
    const double interval = std::min(
        {options_.picture_interval >= 0 ? options_.picture_interval : kNever,
         settings_.time_limit > 0 ? std::min(kTimeLimitStep, seconds_left) : kNever,
         checkpoint_ ? options_.checkpoint_seconds : kNever, is_shared ? kSharingStep : kNever});
    if (interval == kNever) return samples_;
    const double growth = options_.interactive ? 1 : is_shared ? 2 : 32;
    return uint32_t(std::clamp(taken * std::min(interval / std::max(seconds, 1e-9), growth), 1.0,
                               double(samples_)));
  }

  checkpoint::TileState begin_tile(const scene::Rect& rect) {
    std::optional<checkpoint::TileState> saved;
    if (checkpoint_) {
      wait_for_disk("Reading the checkpoint");
      film_state_.resize(area(rect) * pixel_bytes_);
      saved = checkpoint_->load(progress_.tile, film_state_);
    }
    tile_.begin(rect, saved ? film_state_ : std::span<std::byte>());
    if (!saved) return {};
    if (saved->samples > samples_) {
      checkpoint_->refuse("holds " + std::to_string(saved->samples) +
                          " samples, which is more than " + std::to_string(samples_) +
                          ". Ask for at least as many, or delete it to start again");
    }
    resumed_pixels_ += share_done(double(saved->samples), saved->seconds) * double(area(rect));
    return *saved;
  }

  void review_pixels(uint32_t done) {
    const auto denoise = [&](const film::DenoisePair& pair) { return listener_.denoise(pair); };
    if (schedule_.plans_at(done) && !tile_.steer(schedule_.steering_at(done), denoise))
      schedule_ = AdaptiveSchedule(settings_, false);
    if (schedule_.is_due(done)) tile_.check_convergence(schedule_.check_at(done));
  }

  void denoise_quarters(const scene::Rect& rect, uint32_t done) {
    kernel::Quarters quarters = {};
    quarters.exposure = settings_.exposure;
    quarters.has_tile_before[0] = rect.x > region_.x;
    quarters.has_tile_before[1] = rect.y > region_.y;
    quarters.has_tile_after[0] = rect.x + rect.width < region_.x + region_.width;
    quarters.has_tile_after[1] = rect.y + rect.height < region_.y + region_.height;
    // Where pixels stopped early, their noisy guides would flicker in an animation. A still gains
    // too little to repay the time of prefiltering them.
    const uint32_t samples = options_.motion_guide ? tile_.mean_samples(done) : done;
    tile_.denoise_quarters(quarters, [&](film::DenoiseQuarters pictures) {
      pictures.samples = samples;
      return listener_.denoise_quarters(pictures);
    });
  }

  void render_tile(const scene::Rect& rect) {
    throw_if_stopped(stop_);
    const checkpoint::TileState before = begin_tile(rect);
    const uint64_t padded_pixels =
        uint64_t{rect.width + kernel::kBlockWidth} * (rect.height + kernel::kBlockHeight);
    const Stopwatch watch;
    Stopwatch since_picture, since_checkpoint;
    auto done = uint32_t(before.samples);
    const auto seconds = [&] { return before.seconds + watch.seconds(); };
    const auto is_finished = [&] {
      if (!tile_.has_noisy_pixels()) done = samples_;
      return done == samples_ ||
             (done > 0 && settings_.time_limit > 0 && seconds() >= settings_.time_limit);
    };

    bool finished = is_finished();
    report(rect, done, seconds());
    while (!finished) {
      const uint32_t taken = done - uint32_t(before.samples);
      const uint32_t count =
          std::min({affordable_batch(taken, watch.seconds(), settings_.time_limit - seconds()),
                    uint32_t(kLargestBatch / padded_pixels), schedule_.next_check(done) - done,
                    samples_ - done});
      tile_.sample(
          settings_.sample_offset + done, count,
          [&](double share) { report(rect, done + std::min(share, 0.999) * count, seconds()); },
          stop_);
      done += count;
      // A checkpoint may be given more samples later, and must then go on as one render would.
      if (done < samples_ || checkpoint_) review_pixels(done);
      finished = is_finished();
      if (checkpoint_ &&
          (finished || since_checkpoint.seconds() >= options_.checkpoint_seconds * 0.75)) {
        tile_.read(film_state_);
        wait_for_disk("Writing the checkpoint");
        checkpoint_->save({done, seconds()}, film_state_);
        since_checkpoint.lap();
      }
      if (finished) break;
      if (options_.picture_interval >= 0 &&
          (taken == 0 || options_.interactive ||
           since_picture.seconds() >= options_.picture_interval / 2)) {
        listener_.on_tile({rect, done, false, tile_.resolve(done, seconds())});
        since_picture.lap();
      }
      report(rect, done, seconds());
    }
    const double sampling_seconds = seconds();
    if (devices_[0]->scene.features.has_quarters) denoise_quarters(rect, done);
    listener_.on_tile({rect, done, true, tile_.resolve(done, sampling_seconds)});
    report(rect, done, seconds());
  }

  const scene::Scene& scene_;
  const scene::Settings& settings_;
  const RenderOptions& options_;
  std::span<FrameDevice* const> devices_;
  RenderListener& listener_;
  const std::stop_token& stop_;
  uint32_t divider_;
  scene::Rect region_;
  uint32_t samples_;
  uint64_t pixel_bytes_;
  SharedTile tile_;
  AdaptiveSchedule schedule_;

  std::optional<checkpoint::CheckpointFile> checkpoint_;
  std::vector<std::byte> film_state_;
  Stopwatch watch_;
  Progress progress_;
  double finished_pixels_ = 0;
  double resumed_pixels_ = 0;  // The share of the work that a checkpoint had, in pixels.
};

}  // namespace

void render_frame(const scene::Scene& scene, const RenderOptions& options,
                  std::span<FrameDevice* const> devices, RenderListener& listener,
                  RenderStatistics& statistics, const std::stop_token& stop) {
  const Stopwatch watch;
  devices[0]->tracer->count_rays(options.counts_rays);
  const SharedTile::Totals totals = Frame(scene, options, devices, listener, stop).render();
  if ((totals.faults & kernel::kTraversalLimit) != 0)
    listener.on_warning("Some rays were dropped after crossing millions of BVH nodes");
  if ((totals.faults & kernel::kInstructionLimit) != 0)
    listener.on_warning("Some shader programs were stopped at their limit");
  if ((totals.faults & kernel::kOverlapLimit) != 0)
    listener.on_warning("More than 31 volumes overlap, and the further ones are left out");
  if ((totals.faults & kernel::kDensityLimit) != 0) {
    listener.on_warning(
        "A textured volume is very dense for its size, so its finest detail may be too clear");
  }
  statistics.render_seconds = watch.seconds();
  statistics.paths = totals.paths;
  statistics.hardware_tracing = devices[0]->tracer->uses_hardware();
  statistics.rays = devices[0]->tracer->tally();
  statistics.device_rows = totals.device_rows;
  for (const FrameDevice* each : devices) {
    const MemoryLedger& memory = each->device.memory();
    statistics.peak_device_bytes = std::max(statistics.peak_device_bytes, memory.used_bytes());
    statistics.spilled_bytes += memory.spilled_bytes();
  }
  if (!options.time_kernels) return;
  const StageSeconds seconds = devices[0]->wavefront.stage_seconds();
  for (size_t stage = 0; stage < seconds.size(); ++stage) {
    if (seconds[stage] > 0)
      statistics.kernels.push_back({kernel::kStages[stage].name, seconds[stage]});
  }
}

}  // namespace kiln
