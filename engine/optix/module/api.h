#pragma once

// The boundary of the module that is built from NVIDIA's headers. It only translates these plain
// structs into OptiX's, and neither throws nor owns device memory.

#include <cstddef>
#include <cstdint>

#include "kernel/data/motion.h"

namespace kiln::optix {

using Result = int;  // 0, or one of OptiX's errors.
using Traversable = uint64_t;

// Pointers are the device's.
struct MicromapInput {
  const void* words = nullptr;
  const void* records = nullptr;  // From write_micromap_records().
  uint32_t count = 0;
  uint32_t level = 0;
};

struct TreeInput {
  enum class Kind : uint32_t { Triangles, Boxes, Instances };

  Kind kind = Kind::Triangles;
  uint32_t count = 0;
  // Vertices of 16 bytes, boxes of 24, or the records of write_instance(). The first two have an
  // equal run for each key.
  const void* elements = nullptr;
  uint32_t keys = 1;
  uint32_t vertex_count = 0;
  const void* triangles = nullptr;
  const uint8_t* see_through = nullptr;
  bool compacts = true;
  bool may_refit = false;

  const void* micromaps = nullptr;  // From build_micromaps().
  const int32_t* micromap_indices = nullptr;
  uint32_t micromap_count = 0;  // That this tree uses.
  uint32_t micromap_level = 0;
};

struct BuildSizes {
  size_t output = 0, scratch = 0;
};

struct BuildMemory {
  void* output;
  void* scratch;
  BuildSizes sizes;
};

struct PlacedTree {
  kernel::Transform to_world;
  Traversable tree;
  uint32_t number;
  uint32_t mask;
  bool has_boxes;
};

struct ProgramSource {
  const char* ptx;
  const char* parameter;
  const char* generation;
  const char* any_hit;  // These two may be null.
  const char* intersection;
  bool has_boxes, has_motion, has_micromaps;
  bool has_top_level;  // Otherwise its rays go through one tree.
};

struct RecordSizes {
  size_t instance, micromap;
  size_t table;  // A program's shader binding table.
};

// Of a denoiser.
struct NetworkKind {
  bool is_temporal, has_albedo, has_normal;
  bool operator==(const NetworkKind&) const = default;
};

struct NetworkSetup {
  uint32_t width = 0, height = 0;
  size_t state_bytes = 0, scratch_bytes = 0, guide_bytes_per_pixel = 0;
  void* state = nullptr;
};

// On the device, and null where the network has no use for one.
struct DenoiserImages {
  uint32_t channels;  // Of the colours.
  const float* color;
  const float* albedo;
  const float* normal;
  float* output;

  bool follows = false;
  const float* flow = nullptr;
  const float* last_output = nullptr;
  const void* last_guide = nullptr;  // The network's own notes.
  void* guide = nullptr;
};

struct Network;
struct Program;
struct Pipeline;

// One OptiX context. Its GPU's CUDA context must be current, and `stream` is a CUDA stream. All
// that it makes on the host ends with it, but for networks.
class Api {
 public:
  virtual ~Api() = default;

  // Until the thread's next call.
  virtual const char* explain(Result result) = 0;
  virtual bool is_out_of_memory(Result result) const = 0;
  virtual Result start() = 0;
  virtual uint32_t core_version() const = 0;  // 0 for none, and 10 for each generation.
  virtual RecordSizes record_sizes() const = 0;

  virtual Result compile(const ProgramSource& source, Program** program, void* table) = 0;
  // Launches that overlap need a pipeline each.
  virtual Result link(const Program* program, Pipeline** pipeline) = 0;
  virtual Result launch(Pipeline* pipeline, void* stream, const void* table, const void* parameter,
                        size_t parameter_bytes, uint32_t threads) = 0;

  virtual Result measure(const TreeInput& input, BuildSizes* sizes) = 0;
  // `compacted_bytes` is on the device, and is set if the input compacts.
  virtual Result build(void* stream, const TreeInput& input, const BuildMemory& memory,
                       uint64_t* compacted_bytes, Traversable* tree) = 0;
  virtual Result refit(void* stream, const TreeInput& input, const BuildMemory& memory,
                       Traversable* tree) = 0;
  virtual Result compact(void* stream, void* output, size_t bytes, Traversable* tree) = 0;

  virtual void write_instance(const PlacedTree& placed, void* record) const = 0;
  virtual size_t motion_bytes(uint32_t poses) const = 0;  // It keeps the next one aligned.
  // Writes the record on the host, for `place` on the device. `tree` becomes the moving one.
  virtual Result write_motion(const kernel::Pose* poses, uint32_t count, void* record,
                              const void* place, Traversable* tree) = 0;

  virtual void write_micromap_records(uint32_t count, uint32_t level, void* records) const = 0;
  virtual Result measure_micromaps(const MicromapInput& input, BuildSizes* sizes) = 0;
  virtual Result build_micromaps(void* stream, const MicromapInput& input,
                                 const BuildMemory& memory) = 0;

  virtual Result open_network(const NetworkKind& kind, Network** network) = 0;
  // Fills in the bytes, for the setup's width and height.
  virtual Result measure_network(Network* network, NetworkSetup* setup) = 0;
  virtual Result set_up_network(Network* network, void* stream, const NetworkSetup& setup,
                                void* scratch) = 0;
  virtual Result denoise(Network* network, void* stream, const NetworkSetup& setup, void* scratch,
                         const DenoiserImages& images) = 0;
  virtual void close_network(Network* network) = 0;
};

}  // namespace kiln::optix

// `query` is the driver's optixQueryFunctionTable(). Returns null if its OptiX is older than 8.0.
extern "C" [[gnu::visibility("default")]] kiln::optix::Api* kiln_open_optix_2(void* query);
