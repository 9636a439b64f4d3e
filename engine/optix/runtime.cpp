#include "engine/optix/runtime.h"

#include "engine/base/error.h"
#include "engine/base/host.h"
#include "engine/base/install.h"
#include "engine/base/shared_library.h"
#include "engine/base/system_names.h"
#include "engine/compiler/modules.h"
#include "engine/compiler/splice.h"

namespace kiln::optix {
namespace {

using kernel::HardwareProgram;
using kernel::Shapes;

constexpr uint32_t kFirstCoresWithMicromaps = 30;  // Those of the RTX 40 series.
constexpr const char* kParameter = "kiln_launch";

compiler::PtxModule shipped_programs() {
  const compiler::Setup setup = compiler::Setup::current();
  const std::optional<compiler::CompiledKernel> shipped =
      compiler::read_shipped_module(setup, compiler::kOptixPrograms);
  if (!shipped) throw Error(ErrorKind::Device, "This build of Kiln has no programs for OptiX");
  return compiler::PtxModule(shipped->image);
}

// As kernel/stages/optix_programs.cu names them.
std::string entry_of(const char* kind, ProgramName name) {
  constexpr const char* kPrograms[] = {"paths", "shadows", "walks", "overlaps"};
  constexpr const char* kShapes[] = {"Triangles", "Curves", "Moving"};
  return std::string("__") + kind + "__" + kPrograms[unsigned(name.program)] + "_" +
         kShapes[unsigned(name.shapes)];
}

}  // namespace

std::unique_ptr<Api> open_api(const std::filesystem::path& module_file, const char* driver_file) {
  const SharedLibrary module(module_file);
  auto* const open =
      module ? module.find<decltype(kiln_open_optix_2)>("kiln_open_optix_2") : nullptr;
  if (open == nullptr) throw Error(ErrorKind::Device, "This build of Kiln has no module for OptiX");
  const SharedLibrary driver(driver_file);
  void* const query = driver ? driver.find<void>("optixQueryFunctionTable") : nullptr;
  if (query == nullptr) {
    throw Error(ErrorKind::Device,
                std::string("The driver's OptiX, ") + driver_file +
                    ", cannot be opened. Install the whole driver; "
                    "a container needs \"graphics\" among its NVIDIA_DRIVER_CAPABILITIES");
  }
  std::unique_ptr<Api> api(open(query));
  if (!api) {
    throw Error(ErrorKind::Device,
                "The driver's OptiX is too old. Install NVIDIA's driver 535 or later");
  }
  return api;
}

Runtime::Runtime(std::function<void()> enter, unsigned streams)
    : enter_(std::move(enter)),
      streams_(streams),
      ptx_(shipped_programs()),
      api_(open_api(module_file("kiln_optix"), optix_driver().c_str())) {
  const size_t choice = environment_choice("KILN_MICROMAPS", {"auto", "on", "off"});
  check((*this)->start(), "starting");
  uses_micromaps_ = choice == 0 ? api_->core_version() >= kFirstCoresWithMicromaps : choice == 1;
}

Runtime::~Runtime() {
  for (const auto& [name, program] : programs_) program.wait();
  enter_();
}

void check(Api& api, Result result, const char* doing) {
  if (result == 0) return;
  const std::string why = api.explain(result);
  throw Error(api.is_out_of_memory(result) ? ErrorKind::OutOfMemory : ErrorKind::Device,
              std::string("OptiX failed while ") + doing + ": " + why.substr(0, why.find('\n')));
}

std::shared_future<CompiledProgram> Runtime::program(ProgramName name) {
  const std::lock_guard lock(mutex_);
  std::shared_future<CompiledProgram>& known = programs_[name];
  if (!known.valid()) known = std::async(std::launch::async, &Runtime::compile, this, name);
  return known;
}

// OptiX compiles all that a unit holds, so each program gets one with only its own entries.
CompiledProgram Runtime::compile(ProgramName name) const {
  const bool has_top_level = name.program != HardwareProgram::Walks;
  const bool has_boxes = has_top_level && name.shapes != Shapes::Triangles;
  const bool is_search = name.program == HardwareProgram::OverlapSearch;
  std::vector<std::string> items = {kParameter, entry_of("raygen", name)};
  if (has_top_level) items.push_back(entry_of("anyhit", name));
  if (has_boxes && !is_search) items.push_back(entry_of("intersection", name));
  const auto entry = [&](size_t i) { return i < items.size() ? items[i].c_str() : nullptr; };
  const std::string unit = compiler::unit_with(ptx_, items);

  CompiledProgram compiled = {std::vector<Pipeline*>(is_search ? 1 : streams_),
                              std::vector<std::byte>(api_->record_sizes().table)};
  Program* program = nullptr;
  check((*this)->compile({.ptx = unit.c_str(),
                          .parameter = kParameter,
                          .generation = entry(1),
                          .any_hit = entry(2),
                          .intersection = entry(3),
                          .has_boxes = has_boxes,
                          .has_motion = name.shapes == Shapes::Moving,
                          .has_micromaps = uses_micromaps_,
                          .has_top_level = has_top_level},
                         &program, compiled.table.data()),
        "compiling");
  for (Pipeline*& pipeline : compiled.pipelines)
    check((*this)->link(program, &pipeline), "linking");
  return compiled;
}

}  // namespace kiln::optix
