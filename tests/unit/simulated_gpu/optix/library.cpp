// A libnvoptix.so.1 for the simulated GPU.

#include <cstring>
#include <deque>
#include <mutex>

#include "engine/optix/module/functions.h"
#include "tests/unit/simulated_gpu/driver/simulation.h"
#include "tests/unit/simulated_gpu/optix/denoisers.h"
#include "tests/unit/simulated_gpu/optix/programs.h"

struct OptixModule_t {
  std::string ptx;
};

struct OptixProgramGroup_t {
  kiln::simulated::LinkedProgram entries;
};

struct OptixPipeline_t {
  OptixDeviceContext context;
  kiln::simulated::LinkedProgram linked;
  bool has_stack = false;
  std::mutex launching;
};

struct OptixDeviceContext_t {
  OptixDeviceContextOptions options;
  std::mutex mutex;
  std::deque<OptixModule_t> modules;
  std::deque<OptixProgramGroup_t> groups;
  std::deque<OptixPipeline_t> pipelines;

  OptixResult fail(int result, const char* why) const {
    if (result != 0) options.logCallbackFunction(2, "SIMULATED", why, options.logCallbackData);
    return OptixResult(result);
  }
};

namespace kiln::simulated {
namespace {

constexpr OptixResult kInvalid = OPTIX_ERROR_INVALID_VALUE;
constexpr size_t kBytesOfTree = 256, kBytesOfPrimitive = 64, kLooseness = 2;

bool is_buffer(CUdeviceptr address, size_t bytes) {
  return address % OPTIX_ACCEL_BUFFER_BYTE_ALIGNMENT == 0 &&
         is_allocated(pointer_to<void>(address), bytes);
}

size_t compacted_bytes(size_t count) { return kBytesOfTree + count * kBytesOfPrimitive; }

const char* error_string(OptixResult) { return "Simulated error"; }

OptixResult create_context(void*, const OptixDeviceContextOptions* options,
                           OptixDeviceContext* made) {
  if (!has_context()) return OPTIX_ERROR_CUDA_NOT_INITIALIZED;
  if (simulation().optix.start_result != 0) return OptixResult(simulation().optix.start_result);
  (*made = new OptixDeviceContext_t)->options = *options;
  ++simulation().optix.starts;
  return OPTIX_SUCCESS;
}

OptixResult destroy_context(OptixDeviceContext context) {
  delete context;
  return OPTIX_SUCCESS;
}

OptixResult get_property(OptixDeviceContext, OptixDeviceProperty property, void* value,
                         size_t bytes) {
  if (property != OPTIX_DEVICE_PROPERTY_RTCORE_VERSION || bytes != sizeof(unsigned))
    return kInvalid;
  std::memcpy(value, &simulation().optix.core_version, bytes);
  return OPTIX_SUCCESS;
}

OptixResult create_module(OptixDeviceContext context, const OptixModuleCompileOptions*,
                          const OptixPipelineCompileOptions* options, const char* ptx, size_t bytes,
                          char*, size_t*, OptixModule* made) {
  const std::lock_guard lock(context->mutex);
  const std::string& text = (*made = &context->modules.emplace_back(std::string(ptx, bytes)))->ptx;
  const std::string parameter = options->pipelineLaunchParamsVariableName +
                                ("[" + std::to_string(sizeof(kernel::HardwareLaunch)) + "];");
  if (!has_context() || text.find(parameter) == std::string::npos) return kInvalid;
  return context->fail(simulation().optix.compile_result, "the compiler gave up\nat some line");
}

OptixResult create_groups(OptixDeviceContext context, const OptixProgramGroupDesc* groups,
                          unsigned count, const OptixProgramGroupOptions*, char*, size_t*,
                          OptixProgramGroup* made) {
  const std::lock_guard lock(context->mutex);
  const auto holds = [](OptixModule module, const char* entry) {
    return module != nullptr &&
           module->ptx.find(".entry " + std::string(entry) + "(") != std::string::npos;
  };
  for (unsigned i = 0; i < count; ++i) {
    LinkedProgram& entries = (made[i] = &context->groups.emplace_back())->entries;
    if (groups[i].kind == OPTIX_PROGRAM_GROUP_KIND_RAYGEN) {
      if (!holds(groups[i].raygen.module, groups[i].raygen.entryFunctionName)) return kInvalid;
      entries.generation = groups[i].raygen.entryFunctionName;
    } else if (groups[i].kind == OPTIX_PROGRAM_GROUP_KIND_HITGROUP) {
      const OptixProgramGroupHitgroup& hit = groups[i].hitgroup;
      entries.has_any_hit = holds(hit.moduleAH, hit.entryFunctionNameAH);
      entries.has_intersection = holds(hit.moduleIS, hit.entryFunctionNameIS);
    }
  }
  return OPTIX_SUCCESS;
}

OptixResult get_stack_sizes(OptixProgramGroup, OptixStackSizes*, OptixPipeline) {
  return OPTIX_SUCCESS;
}

OptixResult create_pipeline(OptixDeviceContext context, const OptixPipelineCompileOptions* options,
                            const OptixPipelineLinkOptions*, const OptixProgramGroup* groups,
                            unsigned count, char*, size_t*, OptixPipeline* made) {
  const std::lock_guard lock(context->mutex);
  (*made = &context->pipelines.emplace_back())->context = context;
  LinkedProgram& linked = (*made)->linked;
  linked.options = *options;
  for (unsigned i = 0; i < count; ++i) {
    linked.generation += groups[i]->entries.generation;
    linked.has_any_hit |= groups[i]->entries.has_any_hit;
    linked.has_intersection |= groups[i]->entries.has_intersection;
  }
  return OPTIX_SUCCESS;
}

OptixResult set_stack_sizes(OptixPipeline pipeline, unsigned, unsigned, unsigned, unsigned) {
  pipeline->has_stack = true;
  return OPTIX_SUCCESS;
}

OptixResult measure_tree(OptixDeviceContext, const OptixAccelBuildOptions*,
                         const OptixBuildInput* input, unsigned, OptixAccelBufferSizes* sizes) {
  const size_t bytes =
      kLooseness * compacted_bytes(input->type == OPTIX_BUILD_INPUT_TYPE_TRIANGLES
                                       ? input->triangleArray.numIndexTriplets
                                   : input->type == OPTIX_BUILD_INPUT_TYPE_INSTANCES
                                       ? input->instanceArray.numInstances
                                       : input->customPrimitiveArray.numPrimitives);
  *sizes = {bytes, bytes, kBytesOfTree};
  return OPTIX_SUCCESS;
}

OptixResult build_tree(OptixDeviceContext context, void*, const OptixAccelBuildOptions* options,
                       const OptixBuildInput* input, unsigned, CUdeviceptr scratch,
                       size_t scratch_bytes, CUdeviceptr output, size_t output_bytes,
                       OptixTraversableHandle* handle, const OptixAccelEmitDesc* property,
                       unsigned) {
  SimulatedOptix& optix = simulation().optix;
  const std::shared_ptr<const Tree> tree = read_tree(*options, *input);
  if (!has_context() || !tree || !is_buffer(scratch, scratch_bytes) ||
      !is_buffer(output, output_bytes))
    return kInvalid;
  if (options->operation == OPTIX_BUILD_OPERATION_UPDATE) {
    const std::shared_ptr<const Tree> before = find_tree(output);
    if (!before || (before->flags & OPTIX_BUILD_FLAG_ALLOW_UPDATE) == 0 ||
        before->flags != tree->flags || before->indices != tree->indices ||
        before->records != tree->records)
      return kInvalid;
    ++optix.refits;
  } else {
    if (std::min(output_bytes, scratch_bytes) < kLooseness * compacted_bytes(tree->count))
      return kInvalid;
    if (tree->type != OPTIX_BUILD_INPUT_TYPE_INSTANCES) ++optix.builds;
  }
  if (property != nullptr) *pointer_to<uint64_t>(property->result) = compacted_bytes(tree->count);
  keep_tree(*handle = output, tree);
  return context->fail(optix.build_result, "the build gave up");
}

OptixResult compact_tree(OptixDeviceContext, void*, OptixTraversableHandle from, CUdeviceptr output,
                         size_t bytes, OptixTraversableHandle* handle) {
  const std::shared_ptr<const Tree> tree = find_tree(from);
  if (!tree || (tree->flags & OPTIX_BUILD_FLAG_ALLOW_COMPACTION) == 0 ||
      !is_buffer(output, bytes) || bytes < compacted_bytes(tree->count))
    return kInvalid;
  keep_tree(*handle = output, tree);
  return OPTIX_SUCCESS;
}

OptixResult handle_of_transform(OptixDeviceContext, CUdeviceptr place, OptixTraversableType type,
                                OptixTraversableHandle* handle) {
  *handle = place | kTransformBit;
  const bool is_sound = place % OPTIX_TRANSFORM_BYTE_ALIGNMENT == 0 &&
                        type == OPTIX_TRAVERSABLE_TYPE_SRT_MOTION_TRANSFORM;
  return is_sound ? OPTIX_SUCCESS : kInvalid;
}

OptixResult measure_micromaps(OptixDeviceContext, const OptixOpacityMicromapArrayBuildInput* input,
                              OptixMicromapBufferSizes* sizes) {
  const OptixOpacityMicromapHistogramEntry& all = *input->micromapHistogramEntries;
  *sizes = {(size_t{all.count} << 2 * all.subdivisionLevel) / 4, kBytesOfTree};
  return OPTIX_SUCCESS;
}

OptixResult build_micromaps(OptixDeviceContext, void*,
                            const OptixOpacityMicromapArrayBuildInput* input,
                            const OptixMicromapBuffers* buffers) {
  const unsigned count = input->micromapHistogramEntries->count;
  const size_t each = buffers->outputSizeInBytes / count;
  if (!is_buffer(buffers->output, buffers->outputSizeInBytes) ||
      !is_buffer(input->inputBuffer, buffers->outputSizeInBytes))
    return kInvalid;
  for (size_t i = 0; i < count; ++i) {
    const unsigned offset =
        pointer_to<OptixOpacityMicromapDesc>(input->perMicromapDescBuffer)[i].byteOffset;
    std::memcpy(pointer_to<char>(buffers->output) + i * each,
                pointer_to<char>(input->inputBuffer) + offset, each);
  }
  return OPTIX_SUCCESS;
}

OptixResult pack_header(OptixProgramGroup group, void* record) {
  std::memcpy(record, static_cast<const void*>(&group), sizeof(void*));
  return OPTIX_SUCCESS;
}

OptixResult launch(OptixPipeline pipeline, void*, CUdeviceptr parameter, size_t bytes,
                   const OptixShaderBindingTable* table, unsigned threads, unsigned, unsigned) try {
  const std::unique_lock alone(pipeline->launching, std::try_to_lock);
  if (!alone || !has_context() || !pipeline->has_stack || threads == 0 ||
      !is_allocated(pointer_to<void>(parameter), bytes) ||
      (*pointer_to<OptixProgramGroup>(table->raygenRecord))->entries.generation !=
          pipeline->linked.generation)
    return kInvalid;
  if (const int result = simulation().optix.launch_result)
    return pipeline->context->fail(result, "no launch");
  run_program(pipeline->linked, *pointer_to<kernel::HardwareLaunch>(parameter), threads);
  return OPTIX_SUCCESS;
} catch (const std::exception& error) {
  return pipeline->context->fail(OPTIX_ERROR_LAUNCH_FAILURE, error.what());
}

}  // namespace
}  // namespace kiln::simulated

extern "C" [[gnu::visibility("default")]] OptixResult optixQueryFunctionTable(
    int abi, unsigned, OptixQueryFunctionTableOptions*, const void**, void** table, size_t bytes) {
  using namespace kiln;
  if (abi > simulated::simulation().optix.newest_abi) return OPTIX_ERROR_UNSUPPORTED_ABI_VERSION;
  if (bytes != optix::kTableSize * sizeof(void*)) return OPTIX_ERROR_FUNCTION_TABLE_SIZE_MISMATCH;
#define KILN_GIVE(place, Returned, name, ...) \
  table[place] = reinterpret_cast<void*>(decltype(optix::Functions::name){simulated::name});
  KILN_OPTIX_FUNCTIONS(KILN_GIVE)
#undef KILN_GIVE
  return OPTIX_SUCCESS;
}
