#pragma once

#include "kernel/data/caustics.h"
#include "kernel/data/film.h"
#include "kernel/data/path.h"
#include "kernel/data/scene_view.h"

namespace kiln::kernel {

// Paths that are alive, without gaps. Each wave reads one PathQueue and fills the other.
struct PathQueue {
  RayStart* start;
  RayEnd* end;
  RaySource* source;
  PathWeight* weight;
  PathHistory* history;
  PathFootprint* footprint;
  // Null in scenes that do not need them.
  PassWeights* pass_weights;
  PathExtras* extras;
  VolumeStacks volumes;
};

struct ShadowQueue {
  RayStart* start;
  RayEnd* end;
  RaySource* source;
  ShadowLight* light;
  ShadowTarget* target;
  // Null in scenes that do not need them.
  PassWeights* pass_weights;
  uint32_t* path_flags;
  VolumeStacks volumes;
  float2* footprints;  // The width at the origin, and its growth with distance.
};

enum Fault : uint32_t {
  kTraversalLimit = 1,
  kInstructionLimit = 2,
  kOverlapLimit = 4,
  kDensityLimit = 8,
};

// Queue sizes. They stay on the device; the host reads them only between groups of waves.
struct Counters {
  uint32_t paths;
  uint32_t survivors;  // The paths before this place go on; the rest start at the camera.
  uint32_t first_work;
  uint32_t next_paths;
  uint32_t surfaces[kSurfaceLists];
  uint32_t shadows;
  uint32_t transparent_shadows;  // Those that cross a surface whose transparency needs its program.
  uint32_t clamp_jobs;
  uint32_t emitter_jobs;
  uint32_t arrivals;
  uint32_t casters;
  struct InVolumes {
    uint32_t constants, programs, programs_taken;
  } volume_paths, volume_shadows;
  uint32_t subsurface_events;
  uint32_t next_subsurface_events;
  uint32_t paths_taken;  // By persistent warps.
  uint32_t shadows_taken;
  uint32_t probes_taken;
  uint32_t subsurface_events_taken;
  uint32_t work_seen;  // How much of the batch had been handed out when this wave began.
  uint32_t faults;
};

// Above its place, an arrival says how many boundaries of volumes it crosses, and whether the
// medium of one needs a program.
constexpr uint32_t kOneBoundary = 1U << 28;
constexpr uint32_t kManyBoundaries = 7 * kOneBoundary;
constexpr uint32_t kAmongPrograms = 1U << 31;
constexpr uint32_t kArrivalPlace = kOneBoundary - 1;
constexpr uint32_t kSkipShading = 0xFFFF;

struct Queues {
  PathQueue paths;
  PathQueue next_paths;
  Hit* hits;
  uint32_t* hit_instances;            // kNone for a miss.
  uint16_t* sort_keys;                // kSkipShading where there is nothing to shade.
  uint32_t* surfaces[kSurfaceLists];  // The paths to shade, by material.
  ShadowQueue shadows;
  uint32_t* transparent_shadows;
  ClampJob* clamp_jobs;
  EmitterJob* emitter_jobs;
  uint32_t* job_primitives;  // Set for light samples alone.
  float* job_footprints;     // Likewise, where shadow rays have footprints.
  PassWeights* job_pass_weights;
  uint32_t* arrivals;  // The unblocked shadow rays that are routed later.
  // The paths, and later the arrivals, that go through a volume. They have a kernel
  // of their own where no medium needs a program.
  uint32_t* in_constants;
  uint32_t* in_programs;
  VolumeWalk* volume_walks;  // For each path in that list.
  SubsurfaceEvent* subsurface_events;
  CausticQueues caustics;
  Shaded* attempts;  // With a texture cache, for each item of a shading stage.
  Counters* counters;
  uint32_t target_paths;  // How many a wave should hold.
};

constexpr uint32_t kBlockWidth = 8;
constexpr uint32_t kBlockHeight = 4;
constexpr uint32_t kBlockPixels = kBlockWidth * kBlockHeight;

// Some samples of some pixels of the tile. Its items are numbered by block, then sample, then pixel
// in the block, so that paths that are alive together touch the same part of the scene.
struct Batch {
  uint32_t* next_work;  // Shared by all streams.
  uint32_t work_count;
  uint32_t first_sample;
  uint32_t sample_count;
  uint32_t path_flags;
  const uint32_t* pixels;  // Without a list, whole rows from `first_row` on.
  uint32_t pixel_count;
  uint32_t first_row;
};

// What a kernel with several jobs is to do.
enum class Task : uint32_t {
  PlainSurfaces,  // These two are the numbers of the lists.
  OtherSurfaces,
  VolumePaths,
  TrackedPaths,
  VolumeShadows,
  VolumeProbes,
  TransparentShadows,
  Emitters,
  CausticSeeds,
  CausticWalks,
  CausticLinks,
  Casters,
  Survivors,  // A bake's wave begins with these alone,
  Texels      // and takes new paths once they are traced.
};

// The one parameter of every kernel.
struct Launch {
  SceneView scene;
  Queues queues;
  FilmView film;
  Batch batch;
  Resolve resolve;
  ConvergenceCheck check;
  Steering steering;
  Quarters quarters;
  BuildLaunch build;
  StagingLaunch staging;
  ProbeLaunch probes;
  Task task;
};

}  // namespace kiln::kernel
