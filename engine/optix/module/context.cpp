#include <algorithm>
#include <array>
#include <cstring>
#include <deque>
#include <mutex>
#include <string>

#include "engine/optix/module/build_inputs.h"
#include "engine/optix/module/denoiser_inputs.h"

namespace kiln::optix {

// The groups are in the order of the binding table: ray generation, an empty miss, and the hit
// groups of triangles and of boxes.
struct Program {
  OptixPipelineCompileOptions options = {};
  std::string parameter;
  std::array<OptixProgramGroup, 4> groups = {};
};

namespace {

constexpr size_t kRecord = OPTIX_SBT_RECORD_HEADER_SIZE;
constexpr unsigned kFirstHitGroup = 2, kHitRecords = 2 * kRecordsOfTree;
constexpr int kErrorsOnly = 2;

OptixPipelineCompileOptions options_for(const ProgramSource& source) {
  OptixPipelineCompileOptions options = {};
  options.usesMotionBlur = source.has_motion ? 1 : 0;
  options.traversableGraphFlags =
      !source.has_top_level ? OPTIX_TRAVERSABLE_GRAPH_FLAG_ALLOW_SINGLE_GAS
      : source.has_motion   ? OPTIX_TRAVERSABLE_GRAPH_FLAG_ALLOW_ANY
                            : OPTIX_TRAVERSABLE_GRAPH_FLAG_ALLOW_SINGLE_LEVEL_INSTANCING;
  options.numPayloadValues = 4;
  options.numAttributeValues = 2;
  options.usesPrimitiveTypeFlags = unsigned(OPTIX_PRIMITIVE_TYPE_FLAGS_TRIANGLE);
  if (source.has_boxes) options.usesPrimitiveTypeFlags |= OPTIX_PRIMITIVE_TYPE_FLAGS_CUSTOM;
  options.allowOpacityMicromaps = source.has_micromaps ? 1 : 0;
  return options;
}

std::array<OptixProgramGroupDesc, 4> groups_of(const ProgramSource& source, OptixModule module) {
  std::array<OptixProgramGroupDesc, 4> groups;
  std::memset(groups.data(), 0, sizeof groups);
  auto& [generation, miss, triangles, boxes] = groups;
  generation.kind = OPTIX_PROGRAM_GROUP_KIND_RAYGEN;
  generation.raygen = {module, source.generation};
  miss.kind = OPTIX_PROGRAM_GROUP_KIND_MISS;
  triangles.kind = OPTIX_PROGRAM_GROUP_KIND_HITGROUP;
  triangles.hitgroup.moduleAH = source.any_hit != nullptr ? module : nullptr;
  triangles.hitgroup.entryFunctionNameAH = source.any_hit;
  boxes = triangles;
  boxes.hitgroup.moduleIS = source.intersection != nullptr ? module : nullptr;
  boxes.hitgroup.entryFunctionNameIS = source.intersection;
  return groups;
}

unsigned depth_of(const OptixPipelineCompileOptions& options) {
  if (options.traversableGraphFlags == OPTIX_TRAVERSABLE_GRAPH_FLAG_ALLOW_SINGLE_GAS) return 1;
  return options.usesMotionBlur != 0 ? 3 : 2;
}

OptixDenoiser handle_of(Network* network) { return reinterpret_cast<OptixDenoiser>(network); }

class Context : public Api {
 public:
  explicit Context(const Functions& functions) : call_(functions) {}
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context() override {
    if (context_ != nullptr) call_.destroy_context(context_);
  }

  const char* explain(Result result) override {
    thread_local std::string text;
    const std::lock_guard lock(mutex_);
    text = call_.error_string(OptixResult(result));
    if (!last_error_.empty()) text += ": " + last_error_;
    last_error_.clear();
    return text.c_str();
  }

  bool is_out_of_memory(Result result) const override {
    return result == OPTIX_ERROR_DEVICE_OUT_OF_MEMORY || result == OPTIX_ERROR_HOST_OUT_OF_MEMORY;
  }

  Result start() override {
    const OptixDeviceContextOptions options = {keep_error, this, kErrorsOnly,
                                               OPTIX_DEVICE_CONTEXT_VALIDATION_MODE_OFF};
    if (const Result failed = call_.create_context(nullptr, &options, &context_)) return failed;
    return call_.get_property(context_, OPTIX_DEVICE_PROPERTY_RTCORE_VERSION, &core_version_,
                              sizeof core_version_);
  }

  uint32_t core_version() const override { return core_version_; }

  RecordSizes record_sizes() const override {
    return {sizeof(OptixInstance), sizeof(OptixOpacityMicromapDesc),
            (kFirstHitGroup + kHitRecords) * kRecord};
  }

  Result compile(const ProgramSource& source, Program** made, void* table) override {
    Program& program = *(*made = new_program());
    program.options = options_for(source);
    program.options.pipelineLaunchParamsVariableName =
        (program.parameter = source.parameter).c_str();
    OptixModuleCompileOptions options = {};
    options.debugLevel = OPTIX_COMPILE_DEBUG_LEVEL_NONE;
    OptixModule module = nullptr;
    if (const Result failed =
            call_.create_module(context_, &options, &program.options, source.ptx,
                                std::strlen(source.ptx), nullptr, nullptr, &module))
      return failed;
    const OptixProgramGroupOptions defaults = {};
    if (const Result failed =
            call_.create_groups(context_, groups_of(source, module).data(), program.groups.size(),
                                &defaults, nullptr, nullptr, program.groups.data()))
      return failed;
    for (unsigned record = 0; record < kFirstHitGroup + kHitRecords; ++record) {
      const unsigned group = record < kFirstHitGroup
                                 ? record
                                 : kFirstHitGroup + (record - kFirstHitGroup) / kRecordsOfTree;
      if (const Result failed = call_.pack_header(program.groups[group],
                                                  static_cast<char*>(table) + record * kRecord))
        return failed;
    }
    return 0;
  }

  Result link(const Program* program, Pipeline** made) override {
    const OptixPipelineLinkOptions options = {.maxTraceDepth = 1};
    OptixPipeline pipeline = nullptr;
    if (const Result failed =
            call_.create_pipeline(context_, &program->options, &options, program->groups.data(),
                                  program->groups.size(), nullptr, nullptr, &pipeline))
      return failed;
    *made = reinterpret_cast<Pipeline*>(pipeline);
    unsigned for_generation = 0, for_hits = 0;
    for (OptixProgramGroup group : program->groups) {
      OptixStackSizes sizes = {};
      if (const Result failed = call_.get_stack_sizes(group, &sizes, pipeline)) return failed;
      for_generation = std::max(for_generation, sizes.cssRG);
      for_hits = std::max(for_hits, sizes.cssIS + sizes.cssAH);
    }
    return call_.set_stack_sizes(pipeline, 0, 0, for_generation + for_hits,
                                 depth_of(program->options));
  }

  Result launch(Pipeline* pipeline, void* stream, const void* table, const void* parameter,
                size_t parameter_bytes, uint32_t threads) override {
    OptixShaderBindingTable records = {};
    records.raygenRecord = address_of(table);
    records.missRecordBase = address_of(table) + kRecord;
    records.missRecordCount = 1;
    records.hitgroupRecordBase = address_of(table) + kFirstHitGroup * kRecord;
    records.hitgroupRecordCount = kHitRecords;
    records.missRecordStrideInBytes = records.hitgroupRecordStrideInBytes = kRecord;
    return call_.launch(reinterpret_cast<OptixPipeline>(pipeline), stream, address_of(parameter),
                        parameter_bytes, &records, threads, 1, 1);
  }

  Result measure(const TreeInput& input, BuildSizes* sizes) override {
    const TreeDescription tree(input, OPTIX_BUILD_OPERATION_BUILD);
    OptixAccelBufferSizes bytes = {};
    const Result result = call_.measure_tree(context_, &tree.options, &tree.input, 1, &bytes);
    *sizes = {bytes.outputSizeInBytes,
              std::max(bytes.tempSizeInBytes, bytes.tempUpdateSizeInBytes)};
    return result;
  }

  Result build(void* stream, const TreeInput& input, const BuildMemory& memory,
               uint64_t* compacted_bytes, Traversable* tree) override {
    const OptixAccelEmitDesc size = {address_of(compacted_bytes),
                                     OPTIX_PROPERTY_TYPE_COMPACTED_SIZE};
    return run_build(stream, {input, OPTIX_BUILD_OPERATION_BUILD}, memory,
                     input.compacts ? &size : nullptr, tree);
  }

  Result refit(void* stream, const TreeInput& input, const BuildMemory& memory,
               Traversable* tree) override {
    return run_build(stream, {input, OPTIX_BUILD_OPERATION_UPDATE}, memory, nullptr, tree);
  }

  Result compact(void* stream, void* output, size_t bytes, Traversable* tree) override {
    OptixTraversableHandle handle = 0;
    const Result result =
        call_.compact_tree(context_, stream, *tree, address_of(output), bytes, &handle);
    *tree = handle;
    return result;
  }

  void write_instance(const PlacedTree& placed, void* record) const override {
    OptixInstance instance = {};
    std::memcpy(instance.transform, &placed.to_world, sizeof instance.transform);
    instance.instanceId = placed.number;
    instance.sbtOffset = placed.has_boxes ? kRecordsOfTree : 0;
    instance.visibilityMask = placed.mask;
    instance.traversableHandle = placed.tree;
    std::memcpy(record, &instance, sizeof instance);
  }

  size_t motion_bytes(uint32_t poses) const override {
    constexpr size_t kAlignment = OPTIX_TRANSFORM_BYTE_ALIGNMENT;
    const size_t bytes = offsetof(OptixSRTMotionTransform, srtData) + poses * sizeof(OptixSRTData);
    return (bytes + kAlignment - 1) / kAlignment * kAlignment;
  }

  Result write_motion(const kernel::Pose* poses, uint32_t count, void* record, const void* place,
                      Traversable* tree) override {
    OptixSRTMotionTransform head = {};
    head.child = *tree;
    head.motionOptions = {uint16_t(count), OPTIX_MOTION_FLAG_NONE, 0, 1};
    std::memcpy(record, &head, sizeof head);
    char* keys = static_cast<char*>(record) + offsetof(OptixSRTMotionTransform, srtData);
    for (uint32_t i = 0; i < count; ++i) {
      const auto& [turn, position, scale, shear] = poses[i];
      const OptixSRTData key = {scale.x, shear.x,    shear.y,    0,         scale.y, shear.z,
                                0,       scale.z,    0,          turn.x,    turn.y,  turn.z,
                                turn.w,  position.x, position.y, position.z};
      std::memcpy(keys + i * sizeof key, &key, sizeof key);
    }
    OptixTraversableHandle handle = 0;
    const Result result = call_.handle_of_transform(
        context_, address_of(place), OPTIX_TRAVERSABLE_TYPE_SRT_MOTION_TRANSFORM, &handle);
    *tree = handle;
    return result;
  }

  void write_micromap_records(uint32_t count, uint32_t level, void* records) const override {
    const unsigned bytes = (1U << 2 * level) / 4;
    for (uint32_t i = 0; i < count; ++i) {
      const OptixOpacityMicromapDesc record = {i * bytes, uint16_t(level),
                                               OPTIX_OPACITY_MICROMAP_FORMAT_4_STATE};
      std::memcpy(static_cast<char*>(records) + i * sizeof record, &record, sizeof record);
    }
  }

  Result measure_micromaps(const MicromapInput& input, BuildSizes* sizes) override {
    const MicromapDescription maps(input);
    OptixMicromapBufferSizes bytes = {};
    const Result result = call_.measure_micromaps(context_, &maps.input, &bytes);
    *sizes = {bytes.outputSizeInBytes, bytes.tempSizeInBytes};
    return result;
  }

  Result build_micromaps(void* stream, const MicromapInput& input,
                         const BuildMemory& memory) override {
    const MicromapDescription maps(input);
    const OptixMicromapBuffers buffers = {address_of(memory.output), memory.sizes.output,
                                          address_of(memory.scratch), memory.sizes.scratch};
    return call_.build_micromaps(context_, stream, &maps.input, &buffers);
  }

  Result open_network(const NetworkKind& kind, Network** network) override {
    const OptixDenoiserOptions options = {kind.has_albedo, kind.has_normal,
                                          OPTIX_DENOISER_ALPHA_MODE_COPY};
    OptixDenoiser handle = nullptr;
    const Result result = call_.create_denoiser(
        context_,
        kind.is_temporal ? OPTIX_DENOISER_MODEL_KIND_TEMPORAL_AOV : OPTIX_DENOISER_MODEL_KIND_AOV,
        &options, &handle);
    if (result == OPTIX_SUCCESS) *network = reinterpret_cast<Network*>(handle);
    return result;
  }

  Result measure_network(Network* network, NetworkSetup* setup) override {
    OptixDenoiserSizes sizes = {};
    const Result result =
        call_.measure_denoiser(handle_of(network), setup->width, setup->height, &sizes);
    setup->state_bytes = sizes.stateSizeInBytes;
    setup->scratch_bytes = sizes.withoutOverlapScratchSizeInBytes;
    setup->guide_bytes_per_pixel = sizes.internalGuideLayerPixelSizeInBytes;
    return result;
  }

  Result set_up_network(Network* network, void* stream, const NetworkSetup& setup,
                        void* scratch) override {
    return call_.set_up_denoiser(handle_of(network), stream, setup.width, setup.height,
                                 address_of(setup.state), setup.state_bytes, address_of(scratch),
                                 setup.scratch_bytes);
  }

  Result denoise(Network* network, void* stream, const NetworkSetup& setup, void* scratch,
                 const DenoiserImages& images) override {
    const DenoiserDescription given(setup, images);
    return call_.run_denoiser(handle_of(network), stream, &given.parameters,
                              address_of(setup.state), setup.state_bytes, &given.guides,
                              &given.layer, 1, 0, 0, address_of(scratch), setup.scratch_bytes);
  }

  void close_network(Network* network) override { call_.destroy_denoiser(handle_of(network)); }

 private:
  static void keep_error(unsigned /*level*/, const char* /*tag*/, const char* message, void* self) {
    auto& context = *static_cast<Context*>(self);
    const std::lock_guard lock(context.mutex_);
    context.last_error_ = message;
  }

  Program* new_program() {
    const std::lock_guard lock(mutex_);
    return &programs_.emplace_back();
  }

  Result run_build(void* stream, const TreeDescription& description, const BuildMemory& memory,
                   const OptixAccelEmitDesc* property, Traversable* tree) const {
    OptixTraversableHandle handle = *tree;
    const Result result = call_.build_tree(
        context_, stream, &description.options, &description.input, 1, address_of(memory.scratch),
        memory.sizes.scratch, address_of(memory.output), memory.sizes.output, &handle, property,
        property != nullptr ? 1 : 0);
    *tree = handle;
    return result;
  }

  Functions call_;
  OptixDeviceContext context_ = nullptr;
  uint32_t core_version_ = 0;
  std::mutex mutex_;
  std::string last_error_;
  std::deque<Program> programs_;
};

}  // namespace
}  // namespace kiln::optix

kiln::optix::Api* kiln_open_optix_2(void* query) {
  using namespace kiln::optix;
  void* table[kTableSize] = {};
  if (reinterpret_cast<OptixQueryFunctionTable_t*>(query)(kAbiVersion, 0, nullptr, nullptr, table,
                                                          sizeof table) != OPTIX_SUCCESS)
    return nullptr;
  Functions functions;
#define KILN_BIND(place, Returned, name, ...) \
  functions.name = reinterpret_cast<decltype(functions.name)>(table[place]);
  KILN_OPTIX_FUNCTIONS(KILN_BIND)
#undef KILN_BIND
  return new Context(functions);
}
