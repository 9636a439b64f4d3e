#include "engine/compiler/nvrtc_api.h"

#include <algorithm>
#include <filesystem>

#include "engine/base/error.h"
#include "engine/base/shared_library.h"
#include "engine/base/system_names.h"

namespace kiln::compiler {
namespace {

// The part of nvrtc.h that is used, so that Kiln builds without a toolkit.
struct Api {
  using Program = void*;
  struct Output {
    int (*size)(Program, size_t*) = nullptr;
    int (*copy)(Program, char*) = nullptr;
  };

  explicit Api(const SharedLibrary& library) {
    library.bind(error_string, "nvrtcGetErrorString");
    library.bind(version, "nvrtcVersion");
    library.bind(architecture_count, "nvrtcGetNumSupportedArchs");
    library.bind(architectures, "nvrtcGetSupportedArchs");
    library.bind(create, "nvrtcCreateProgram");
    library.bind(compile, "nvrtcCompileProgram");
    library.bind(log.size, "nvrtcGetProgramLogSize");
    library.bind(log.copy, "nvrtcGetProgramLog");
    library.bind(ptx.size, "nvrtcGetPTXSize");
    library.bind(ptx.copy, "nvrtcGetPTX");
    library.bind(cubin.size, "nvrtcGetCUBINSize");
    library.bind(cubin.copy, "nvrtcGetCUBIN");
  }

  void check(int result) const {
    if (result != 0) throw Error(ErrorKind::Device, error_string(result));
  }

  std::string read(const Output& output, Program program) const {
    size_t size = 0;
    check(output.size(program, &size));
    std::string bytes(size, '\0');
    if (size > 0) check(output.copy(program, bytes.data()));
    return bytes;
  }

  const char* (*error_string)(int) = nullptr;
  int (*version)(int*, int*) = nullptr;
  int (*architecture_count)(int*) = nullptr;
  int (*architectures)(int*) = nullptr;
  int (*create)(Program*, const char*, const char*, int, const char* const*,
                const char* const*) = nullptr;
  int (*compile)(Program, int, const char* const*) = nullptr;
  Output log;
  Output ptx;
  Output cubin;
};

void describe_compiler(const Api& api, Outcome& outcome) {
  int major = 0;
  int minor = 0;
  api.check(api.version(&major, &minor));
  outcome.cuda_version = major * 1000 + minor * 10;
  int count = 0;
  api.check(api.architecture_count(&count));
  outcome.architectures.resize(count);
  api.check(api.architectures(outcome.architectures.data()));
  std::ranges::sort(outcome.architectures);
}

void compile(const Api& api, const Job& job, Outcome& outcome) {
  const auto entry = job.files.find(job.entry);
  if (entry == job.files.end()) throw Error(ErrorKind::Internal, "there is no " + job.entry);
  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const auto& [name, text] : job.files) {
    if (name == job.entry) continue;
    names.push_back(name.c_str());
    texts.push_back(text.c_str());
  }
  std::vector<const char*> options;
  for (const std::string& option : job.options) options.push_back(option.c_str());
  // Its own cache, new in 12.9, starts the driver and hides the figures of ptxas.
  if (outcome.cuda_version >= 12090) options.push_back("--no-cache");

  Api::Program program = nullptr;
  api.check(api.create(&program, entry->second.c_str(), job.entry.c_str(), int(names.size()),
                       texts.data(), names.data()));
  const int result = api.compile(program, int(options.size()), options.data());
  outcome.log = api.read(api.log, program);
  outcome.log.erase(outcome.log.find_last_not_of(std::string_view("\0\n", 2)) + 1);
  if (result != 0 && !outcome.log.empty()) throw Error(ErrorKind::Device, outcome.log);
  api.check(result);
  outcome.image = api.read(job.ptx ? api.ptx : api.cubin, program);
  if (outcome.image.empty()) throw Error(ErrorKind::Device, "the options leave no code to load");
}

}  // namespace

Outcome compile_in_this_process(const Job& job) {
  Outcome outcome;
  try {
    const Api api{SharedLibrary(job.library)};
    describe_compiler(api, outcome);
    // NVRTC opens this by name alone, which not every version finds beside itself.
    const SharedLibrary builtins(
        std::filesystem::path(job.library)
            .replace_filename(nvrtc_builtins_file(outcome.cuda_version / 1000,
                                                  outcome.cuda_version % 1000 / 10)));
    compile(api, job, outcome);
  } catch (const Error& error) {
    outcome.failure = error.what();
  }
  return outcome;
}

}  // namespace kiln::compiler
