#include "engine/schedule/wavefront.h"

#include <algorithm>
#include <cmath>
#include <future>

#include "engine/base/error.h"
#include "engine/base/stopwatch.h"
#include "engine/device/arena.h"

namespace kiln {
namespace {

using kernel::Stage;

constexpr double kFullWaveSeconds = 0.06;
constexpr double kLongestWaveSeconds = 0.5;
// The next paths may meet something far slower, as when the camera rays leave the sky.
constexpr double kFastestGrowth = 2;
constexpr uint32_t kSmallestWave = 256;
constexpr uint32_t kBytesPerPath = 352;  // Where paths need more, there are fewer.
constexpr uint32_t kFirstWaveShare = 8;  // Nothing is known of the scene's speed yet.

void lay_out(kernel::Queues& queues, Arena& arena, size_t paths, const WaveFeatures& features) {
  const auto take_stacks = [&](size_t count, kernel::VolumeStacks& stacks) {
    stacks.blocks_per_ray = features.overlapping_volumes / 4 + 1;
    arena.take(features.volumes ? count * stacks.blocks_per_ray : 0, stacks.blocks);
  };
  const bool full = features.is_full;
  const bool has_pass_weights = full || features.guides;

  arena.take(1, queues.counters);
  for (kernel::PathQueue* queue : {&queues.paths, &queues.next_paths}) {
    arena.take(paths, queue->start, queue->end, queue->source, queue->weight, queue->history,
               queue->footprint);
    arena.take(has_pass_weights ? paths : 0, queue->pass_weights);
    arena.take(full ? paths : 0, queue->extras);
    take_stacks(paths, queue->volumes);
  }
  arena.take(paths, queues.hits, queues.hit_instances, queues.sort_keys);
  arena.take(features.plain_surfaces ? paths : 0, queues.surfaces[0]);
  arena.take(features.other_surfaces ? paths : 0, queues.surfaces[1]);
  arena.take(features.subsurface ? paths : 0, queues.subsurface_events);

  const size_t rays = paths * features.shadows_per_path();
  kernel::ShadowQueue& shadows = queues.shadows;
  arena.take(rays, shadows.start, shadows.end, shadows.source, shadows.light, shadows.target);
  arena.take(features.transparent_shadows ? rays : 0, queues.transparent_shadows);
  arena.take(features.clamps_by_tree ? paths * features.light_samples_per_path() : 0,
             queues.clamp_jobs);
  arena.take(full ? rays : 0, shadows.pass_weights, shadows.path_flags, queues.arrivals);
  take_stacks(rays, shadows.volumes);
  arena.take(features.filters_light_samples ? rays : 0, shadows.footprints);
  arena.take(features.volumes ? rays : 0, queues.in_constants, queues.in_programs);
  arena.take(features.volume_programs ? paths : 0, queues.volume_walks);

  const size_t jobs = paths * features.emitter_jobs_per_path();
  arena.take(jobs, queues.emitter_jobs, queues.job_primitives);
  arena.take(features.filters_light_samples ? jobs : 0, queues.job_footprints);
  arena.take(has_pass_weights ? jobs : 0, queues.job_pass_weights);

  const size_t hits = features.caustics ? paths * kernel::kMostCasters : 0;
  kernel::CausticQueues& casters = queues.caustics;
  arena.take(features.caustics ? paths : 0, casters.links);
  arena.take(hits, casters.in_use, casters.hits, casters.hit_instances, casters.end, casters.source,
             casters.history, casters.footprint, casters.lobes);
  arena.take(features.texture_cache ? std::max({rays, jobs, hits}) : 0, queues.attempts);
}

kernel::Launch with_casters_for_paths(kernel::Launch launch) {
  kernel::Queues& queues = launch.queues;
  queues.hits = queues.caustics.hits;
  queues.hit_instances = queues.caustics.hit_instances;
  queues.paths.end = queues.caustics.end;
  queues.paths.source = queues.caustics.source;
  queues.paths.history = queues.caustics.history;
  queues.paths.footprint = queues.caustics.footprint;
  return launch;
}

}  // namespace

uint32_t paced_wave_size(uint32_t paths, double seconds, uint32_t capacity) {
  // A wave takes as long as its slowest path, however small it is, and the device idles meanwhile.
  // So the smaller it has become, the longer it may take.
  const double allowed = std::min(
      kFullWaveSeconds * std::sqrt(double(capacity) / std::max(paths, 1U)), kLongestWaveSeconds);
  const double affordable = paths * std::min(allowed / std::max(seconds, 1e-9), kFastestGrowth);
  return uint32_t(
      std::clamp(affordable, double(std::min(kSmallestWave, capacity)), double(capacity)));
}

void Wavefront::prepare(uint64_t work, const WaveFeatures& features, bool time_kernels,
                        bool interactive) {
  const DeviceShape shape = device_.shape();
  // Kernels that overlap cannot be timed apart.
  active_lanes_ = time_kernels && shape.waves_per_wait > 1 ? 1 : shape.streams;
  while (lanes_.size() < active_lanes_) lanes_.emplace_back(device_);
  const bool knows_speed = std::exchange(features_, features) == features;
  // An edit waits for the waves that are in flight.
  waves_per_wait_ = interactive ? 1 : shape.waves_per_wait;

  const auto bytes_for = [&](size_t capacity) {
    kernel::Queues unused;
    return Arena::bytes_for([&](Arena& arena) { lay_out(unused, arena, capacity, features); });
  };
  const uint64_t most = std::min<uint64_t>(
      shape.paths_per_stream, uint64_t{shape.paths_per_stream} * kBytesPerPath /
                                  (bytes_for(shape.paths_per_stream) / shape.paths_per_stream));
  capacity_ = std::max<uint64_t>(std::min(work / active_lanes_ + 1, most), kSmallestWave);
  if (bytes_for(capacity_) > lanes_[active_lanes_ - 1].memory.bytes()) {
    uint64_t room = device_.free_bytes();
    for (const Lane& lane : lanes_) room += lane.memory.bytes();
    // The other half is for the film and other programs.
    const auto fits = [&] { return bytes_for(capacity_) * active_lanes_ <= room / 2; };
    while (capacity_ > kSmallestWave && !fits()) capacity_ = std::max(capacity_ / 2, kSmallestWave);
    while (active_lanes_ > 1 && !fits()) lanes_[--active_lanes_].memory.free();
  }
  for (Lane& lane : lanes_ | std::views::take(active_lanes_)) {
    Arena::place(lane.memory,
                 [&](Arena& arena) { lay_out(lane.queues, arena, capacity_, features); });
    const uint32_t last = knows_speed ? lane.queues.target_paths : 0;
    lane.queues.target_paths = std::clamp(std::max(last, shape.paths_per_stream / kFirstWaveShare),
                                          kSmallestWave, capacity_);
  }
  for (Lane& lane : lanes_) {
    lane.seconds = {};
    lane.stream->timings = time_kernels ? &lane.seconds : nullptr;
  }
}

void Wavefront::attach(Lane& lane, kernel::Launch& launch) const {
  launch.queues = lane.queues;
  texture_cache_.attach(lane.requests, lane.queues.attempts, launch.scene.texture_cache);
}

void Wavefront::launch_stage(Lane& lane, Stage stage, kernel::Launch& launch, uint32_t items,
                             const std::stop_token& stop) const {
  const auto run = [&] { lane.stream->launch(stage, launch, items); };
  const bool may_miss = stage == Stage::shade_surface || stage == Stage::shade_surface_full ||
                        stage == Stage::shade_side;
  if (!may_miss) return run();
  texture_cache_.run(lane.requests, *lane.stream, launch.scene.texture_cache, items, run, stop);
}

void Wavefront::launch_wave(Lane& lane, kernel::Launch& launch, uint32_t paths, bool starts_paths,
                            const std::stop_token& stop) const {
  Stream& stream = *lane.stream;
  for (const WaveFeatures::Step& step : features_.steps()) {
    if (step.starts_paths && !starts_paths) continue;
    launch.task = step.task;
    const uint32_t items = std::max(paths * step.items_per_path, 1U);
    if (const Rays* rays = std::get_if<Rays>(&step.work)) {
      tracer_.trace(stream, *rays, launch, items);
    } else if (step.task == kernel::Task::Casters) {
      kernel::Launch for_casters = with_casters_for_paths(launch);
      launch_stage(lane, std::get<Stage>(step.work), for_casters, items, stop);
    } else {
      launch_stage(lane, std::get<Stage>(step.work), launch, items, stop);
    }
  }
  std::swap(launch.queues.paths, launch.queues.next_paths);
}

uint32_t Wavefront::drain(Lane& lane, kernel::Launch launch, std::atomic<uint32_t>& started,
                          const std::stop_token& stop) {
  attach(lane, launch);
  kernel::Counters counters = {};
  device_.clear(launch.queues.counters, sizeof counters);
  bool work_left = true;
  double seconds = 0;  // Of the last wave.
  while (!stop.stop_requested() && (work_left || counters.next_paths > 0)) {
    const uint32_t paths =
        std::max(counters.next_paths, work_left ? launch.queues.target_paths : 0);
    // The last few paths are quick, and would mostly wait for the host. Slow waves delay a cancel.
    const unsigned waves = seconds > kFullWaveSeconds ? 1
                           : work_left                ? waves_per_wait_
                                                      : device_.shape().waves_per_wait;
    const Stopwatch watch;
    for (unsigned wave = 0; wave < waves; ++wave) launch_wave(lane, launch, paths, work_left, stop);
    lane.stream->read(&counters, launch.queues.counters, sizeof counters);
    finished_waves_ += waves;
    seconds = (watch.seconds() - std::exchange(lane.requests.loading_seconds, 0)) / waves;
    if (work_left) {
      launch.queues.target_paths = lane.queues.target_paths =
          paced_wave_size(paths, seconds, capacity_);
      started = std::max(started.load(), counters.work_seen);
    }
    work_left = counters.work_seen < launch.batch.work_count;
  }
  return counters.faults;
}

uint32_t Wavefront::run(kernel::Launch launch, const std::function<void(double)>& poll,
                        const std::stop_token& stop) {
  launch.batch.next_work = next_work_.reserve<uint32_t>(1);
  device_.clear(launch.batch.next_work, sizeof(uint32_t));
  std::atomic<uint32_t> started = 0;
  std::stop_source halt;
  const std::stop_callback pass_on(stop, [&] { halt.request_stop(); });
  std::vector<std::future<uint32_t>> running;
  uint32_t faults = 0;
  try {
    for (Lane& lane : lanes_ | std::views::take(active_lanes_)) {
      running.push_back(std::async(std::launch::async,
                                   [&] { return drain(lane, launch, started, halt.get_token()); }));
    }
    for (std::future<uint32_t>& lane : running) {
      while (lane.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready)
        poll(double(started) / launch.batch.work_count);
      faults |= lane.get();
    }
  } catch (...) {
    halt.request_stop();
    throw;
  }
  throw_if_stopped(stop);
  return faults;
}

void Wavefront::probe_world(kernel::Launch launch, uint32_t side, const std::stop_token& stop) {
  const uint32_t probes = launch.film.width * launch.film.height * side * side;
  std::atomic<uint32_t> next = 0;
  std::vector<std::future<void>> running;
  for (Lane& lane : lanes_ | std::views::take(active_lanes_)) {
    running.push_back(std::async(std::launch::async, [&, launch]() mutable {
      attach(lane, launch);
      launch.task = kernel::Task::Emitters;
      const uint32_t step = lane.queues.target_paths;
      for (uint32_t first = 0; !stop.stop_requested() && (first = next.fetch_add(step)) < probes;) {
        launch.batch.work_count = std::min(step, probes - first);
        launch.batch.first_sample = first;
        launch.batch.sample_count = side;
        lane.stream->launch(Stage::probe_world, launch, launch.batch.work_count);
        launch_stage(lane, features_.shade_emitters(), launch, launch.batch.work_count, stop);
      }
      lane.stream->wait();
    }));
  }
  for (std::future<void>& lane : running) lane.get();
  throw_if_stopped(stop);
}

StageSeconds Wavefront::stage_seconds() const {
  StageSeconds mean = {};
  for (const Lane& lane : lanes_) {
    for (size_t stage = 0; stage < mean.size(); ++stage)
      mean[stage] += lane.seconds[stage] / double(active_lanes_);
  }
  return mean;
}

}  // namespace kiln
