#include "engine/compiler/compile_process.h"

#include "engine/base/error.h"
#include "engine/base/exchange.h"
#include "engine/compiler/nvrtc_api.h"

namespace kiln::compiler {
namespace {

constexpr int kMostTries = 3;

std::string why_failed(const ProcessResult& process, const Setup& setup) {
  std::string why = "the compiler " + process.describe();
  if (process.end == ProcessResult::End::TimeLimit) {
    why += " of " + std::to_string(setup.time_limit.count() / 1000) +
           " s (KILN_COMPILE_LIMIT_SECONDS)";
  } else if (process.end == ProcessResult::End::MemoryLimit) {
    why += " of " + std::to_string(setup.memory_limit_bytes >> 20) + " MB (KILN_COMPILE_LIMIT_MB)";
  }
  return process.output.empty() ? why : why + "\n" + process.output;
}

}  // namespace

Outcome run_compile_job(const Job& job, const Setup& setup, const std::stop_token& stop) {
  const ProcessOptions options{
      .command = {setup.program.string(), "compile"},
      // The compiler chases pointers through a large heap: huge pages save it 8% of its time.
      .environment = {"GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216"},
      .time_limit_seconds = std::chrono::duration<double>(setup.time_limit).count(),
      .memory_limit_bytes = setup.memory_limit_bytes};
  Outcome outcome;
  try {
    auto answer = ask_process(options, encode(job), stop);
    const auto& [process, reply] = answer;
    // NVRTC 12.9 now and then crashes on a kernel that it compiles the next time.
    for (int tries = 1; tries < kMostTries && process.end == ProcessResult::End::Crashed; ++tries)
      answer = ask_process(options, encode(job), stop);
    if (std::optional<Outcome> decoded = decode_outcome(reply)) {
      outcome = std::move(*decoded);
    } else {
      outcome.failure = why_failed(process, setup);
    }
    outcome.cpu_seconds = process.cpu_seconds;
    outcome.peak_bytes = process.peak_memory_bytes;
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::Cancelled) throw;
    outcome.failure = error.what();
  }
  return outcome;
}

void serve_compile_job() {
  answer_parent([](std::string_view request) {
    const std::optional<Job> job = decode_job(request);
    if (!job) throw Error(ErrorKind::InvalidArgument, "The job is from another version of Kiln");
    return encode(compile_in_this_process(*job));
  });
}

}  // namespace kiln::compiler
