#include "engine/render/frame.h"

#include <algorithm>

#include "engine/render/adaptive.h"
#include "engine/render/view_settings.h"

namespace kiln {
namespace {

constexpr uint32_t kLargestTile = 8192;
constexpr uint64_t kLargestBatch = uint64_t{1} << 31;
constexpr double kTimeLimitStep = 0.5;

uint32_t divide_up(uint32_t value, uint32_t by) { return (value + by - 1) / by; }

scene::Rect region_of(const scene::Settings& settings, uint32_t divider) {
  const scene::Rect& border = settings.border;
  const scene::Rect full = border.width > 0 && border.height > 0
                               ? border
                               : scene::Rect{0, 0, settings.width, settings.height};
  const uint32_t x = full.x / divider;
  const uint32_t y = full.y / divider;
  return {x, y, divide_up(full.x + full.width, divider) - x,
          divide_up(full.y + full.height, divider) - y};
}

struct Frame {
  const scene::Settings& settings;
  const RenderOptions& options;
  const PassPlan& plan;
  Device& device;
  Wavefront& wavefront;
  FilmBuffer& film;
  RenderListener& listener;
  const std::stop_token& stop;
  kernel::Launch launch;
  uint32_t samples;
  double frame_pixels;

  Stopwatch watch = {};
  Progress progress = {};
  double finished_pixels = 0;
  uint64_t paths = 0;
  uint32_t faults = 0;

  // `done` counts the tile's samples, and may have a fraction.
  void report(const scene::Rect& rect, double done, double tile_seconds) {
    double share = done / samples;
    if (settings.time_limit > 0)
      share = std::max(share, std::min(tile_seconds / settings.time_limit, 1.0));
    progress.fraction = std::max(
        progress.fraction, (finished_pixels + share * rect.width * rect.height) / frame_pixels);
    progress.sample = uint32_t(done);
    progress.seconds_left =
        progress.fraction > 0 ? watch.seconds() * (1 / progress.fraction - 1) : -1;
    progress.device_bytes = device.used_bytes();
    listener.on_progress(progress);
  }

  // Each batch ends with a few nearly empty waves, so they are as long as the pictures allow.
  uint32_t next_batch(uint32_t done, double seconds, uint64_t work_per_sample) const {
    double interval = options.picture_interval;
    if (settings.time_limit > 0) {
      interval = std::min({interval < 0 ? kTimeLimitStep : interval, kTimeLimitStep,
                           settings.time_limit - seconds});
    } else if (interval < 0) {
      return std::min<uint64_t>(samples - done, kLargestBatch / work_per_sample);
    }
    const double growth = options.interactive ? done : 32.0 * done;
    const double affordable = std::min({interval * done / std::max(seconds, 1e-9), growth,
                                        double(kLargestBatch / work_per_sample)});
    return uint32_t(std::clamp(affordable, 1.0, double(samples - done)));
  }

  // Shadow catchers take a second run, of the paths' twins.
  void sample(const kernel::Batch& batch, const std::function<void(double)>& poll) {
    const bool twins = plan.layers[kernel::kUnshadowed] > 0;
    const double share = twins ? 0.5 : 1;
    launch.batch = batch;
    launch.batch.path_flags = plan.layers[kernel::kGuideAlbedo] > 0 ? kernel::kNeedsGuides : 0U;
    faults |= wavefront.run(launch, [&](double started) { poll(started * share); }, stop);
    if (!twins) return;
    launch.batch.path_flags = kernel::kTwin;
    faults |= wavefront.run(launch, [&](double started) { poll(share + started * share); }, stop);
  }

  void render_tile(const scene::Rect& rect) {
    launch.film = film.begin(rect, plan);
    Stream& stream = wavefront.first_stream();
    const AdaptiveSchedule schedule(settings);
    kernel::Batch batch = film.pixels_to_sample(stream, launch, 0, rect.height);
    const uint32_t work_of_all = work_per_sample(batch);
    const Stopwatch tile_watch;
    Stopwatch since_picture;
    uint32_t done = 0;
    report(rect, 0, 0);
    for (bool finished = false; !finished;) {
      const uint32_t count = std::min(next_batch(done, tile_watch.seconds(), work_of_all),
                                      schedule.next_review(done) - done);
      take_samples(batch, settings.sample_offset + done, count);
      sample(batch, [&](double share) {
        report(rect, done + std::min(share, 0.999) * count, tile_watch.seconds());
      });
      paths += uint64_t{std::min(batch.pixel_count, rect.width * rect.height)} * count;
      const bool is_first = done == 0;
      done += count;
      if (schedule.is_due(done) && done < samples) {
        film.review(stream, launch, schedule.review_at(done));
        batch = film.pixels_to_sample(stream, launch, 0, rect.height);
      }
      if (batch.pixel_count == 0) done = samples;
      finished = done == samples ||
                 (settings.time_limit > 0 && tile_watch.seconds() >= settings.time_limit);
      const bool is_due = options.picture_interval >= 0 &&
                          (is_first || options.interactive ||
                           since_picture.seconds() >= options.picture_interval / 2);
      if (finished || is_due) {
        listener.on_tile({rect, done, finished, film.resolve(stream, launch, done)});
        since_picture.lap();
      }
      report(rect, done, tile_watch.seconds());
    }
    finished_pixels += double(rect.width) * rect.height;
  }
};

}  // namespace

std::vector<scene::Rect> split_into_tiles(const scene::Rect& region, uint32_t size) {
  const uint32_t width = divide_up(region.width, divide_up(region.width, size));
  const uint32_t height = divide_up(region.height, divide_up(region.height, size));
  std::vector<scene::Rect> tiles;
  for (uint32_t y = 0; y < region.height; y += height) {
    for (uint32_t x = 0; x < region.width; x += width) {
      tiles.push_back({region.x + x, region.y + y, std::min(width, region.width - x),
                       std::min(height, region.height - y)});
    }
  }
  return tiles;
}

void render_frame(const scene::Scene& scene, const RenderOptions& options,
                  const DeviceScene& uploaded, Device& device, Wavefront& wavefront,
                  FilmBuffer& film, RenderListener& listener, RenderStatistics& statistics,
                  const std::stop_token& stop) {
  const scene::Settings& settings = scene.settings;
  const uint32_t divider = std::max(options.divider, 1U);
  const scene::Rect region = region_of(settings, divider);
  const std::vector<scene::Rect> tiles = split_into_tiles(
      region,
      options.interactive ? kLargestTile : std::clamp(settings.tile_size, 1U, kLargestTile));
  const uint32_t samples = options.sample_limit > 0
                               ? std::min(options.sample_limit, settings.samples)
                               : settings.samples;

  Frame frame = {settings,
                 options,
                 uploaded.passes(),
                 device,
                 wavefront,
                 film,
                 listener,
                 stop,
                 {uploaded.view(), {}, {}, {}, {}, {}, {}},
                 std::max(samples, 1U),
                 double(region.width) * region.height};
  frame.launch.scene.camera = kernel_camera(scene.camera, settings, divider);
  frame.launch.scene.camera.filter_offsets = uploaded.view().camera.filter_offsets;
  frame.progress = {Phase::Rendering,       "Rendering", 0, 0, frame.samples, 0,
                    uint32_t(tiles.size()), -1,          0};
  wavefront.prepare(uint64_t{tiles[0].width} * tiles[0].height * frame.samples, uploaded.features(),
                    options.time_kernels, options.interactive);
  for (const scene::Rect& tile : tiles) {
    frame.render_tile(tile);
    ++frame.progress.tile;
  }

  if ((frame.faults & kernel::kTraversalLimit) != 0)
    listener.on_warning("Some rays were dropped after crossing millions of BVH nodes");
  if ((frame.faults & kernel::kInstructionLimit) != 0)
    listener.on_warning("Some shader programs were stopped at their limit");
  statistics.render_seconds = frame.watch.seconds();
  statistics.paths = frame.paths;
  statistics.peak_device_bytes = device.used_bytes();
  if (!options.time_kernels) return;
  const StageSeconds seconds = wavefront.stage_seconds();
  for (size_t stage = 0; stage < seconds.size(); ++stage) {
    if (seconds[stage] > 0)
      statistics.kernels.push_back({kernel::kStages[stage].name, seconds[stage]});
  }
}

}  // namespace kiln
