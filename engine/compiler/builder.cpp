#include "engine/compiler/builder.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <numeric>
#include <thread>

#include "engine/base/error.h"
#include "engine/base/host.h"
#include "engine/base/shared_folder.h"
#include "engine/base/tasks.h"
#include "engine/compiler/compile_process.h"

namespace kiln::compiler {
namespace {

using MakeKernel = std::function<CompiledKernel(const Recipe&, const std::stop_token&)>;

CompiledKernel compile(const Setup& setup, const Nvrtc& nvrtc, const Recipe& recipe,
                       const std::stop_token& stop) {
  Job job{.library = nvrtc.library.string(),
          .entry = recipe.entry(),
          .files = setup.source.files(),
          .options = recipe.options(),
          .ptx = recipe.code.ptx};
  job.options.emplace_back("--ptxas-options=-v");
  if (!setup.optix_headers.empty()) job.options.push_back("-I" + setup.optix_headers.string());
  Outcome outcome = run_compile_job(job, setup, stop);
  if (!outcome.failure.empty()) {
    throw Error(ErrorKind::Device, "The kernel " + recipe.stage + " for " + recipe.code.name() +
                                       " did not compile with NVRTC " + nvrtc.version + ": " +
                                       outcome.failure);
  }
  const Resources used = recipe.code.ptx ? Resources{} : parse_resources(outcome.log);
  return {.recipe = recipe,
          .cuda_version = nvrtc.cuda_version,
          .resources = used,
          .compile_seconds = outcome.cpu_seconds,
          .compiler_bytes = outcome.peak_bytes,
          .image = std::move(outcome.image)};
}

// Threads of its own rather than the task pool's: they only wait, and the scene is being prepared.
std::vector<CompiledKernel> make_all(const Setup& setup, const std::vector<Recipe>& recipes,
                                     const MakeKernel& make, const KernelDone& on_done,
                                     const std::stop_token& stop) {
  // The modules, and the kernels with the most registers, take longest and start first.
  std::deque<size_t> waiting(recipes.size());
  std::iota(waiting.begin(), waiting.end(), 0);
  std::ranges::stable_sort(waiting, std::greater(), [&](size_t index) {
    return std::pair(recipes[index].is_module(), recipes[index].max_registers);
  });

  std::vector<CompiledKernel> kernels(recipes.size());
  std::deque<size_t> finished;
  std::exception_ptr failure;
  std::mutex mutex;
  std::condition_variable_any changed;
  const auto work = [&](const std::stop_token& abandoned) {
    std::unique_lock lock(mutex);
    while (!waiting.empty() && !failure) {
      const size_t index = waiting.front();
      waiting.pop_front();
      lock.unlock();
      try {
        kernels[index] = make(recipes[index], abandoned);
        lock.lock();
        finished.push_back(index);
      } catch (...) {
        lock.lock();
        if (!failure) failure = std::current_exception();
      }
      changed.notify_all();
    }
  };

  const size_t jobs =
      setup.jobs ? setup.jobs : compile_job_count(core_count(), free_memory_bytes());
  std::vector<std::jthread> workers;  // Leaving this function stops and joins them.
  while (workers.size() < std::min(jobs, recipes.size())) workers.emplace_back(work);
  for (size_t reported = 0; reported < recipes.size(); ++reported) {
    std::unique_lock lock(mutex);
    changed.wait(lock, stop, [&] { return failure || !finished.empty(); });
    throw_if_stopped(stop);
    if (finished.empty()) std::rethrow_exception(failure);
    const size_t index = finished.front();
    finished.pop_front();
    lock.unlock();
    if (on_done) on_done(kernels[index]);
  }
  return kernels;
}

CompiledKernel compile_into_cache(const Setup& setup, const Nvrtc& nvrtc, const Recipe& recipe,
                                  const std::stop_token& stop) {
  const KernelCache cache = setup.cache();
  // The lock only saves work, so a holder that is stuck is waited for no longer than a compile.
  const CourtesyLock lock(cache.path_of(recipe) += ".lock", setup.time_limit, stop);
  if (std::optional<CompiledKernel> kernel = cache.find(recipe)) return std::move(*kernel);
  cache.log("Compiling " + recipe.stage + " for " + recipe.code.name() + " with NVRTC " +
            nvrtc.version + ", because " + cache.why_missing(recipe));
  CompiledKernel kernel = compile(setup, nvrtc, recipe, stop);
  cache.store(kernel);
  return kernel;
}

}  // namespace

Recipe make_recipe(const Setup& setup, const Nvrtc& nvrtc, kernel::Stage stage, CodeType code,
                   const LaunchSettings& settings) {
  return {.stage = kernel::info(stage).name,
          .code = code,
          .threads = settings.threads,
          .max_registers = settings.max_registers,
          .extra_options = setup.extra_options,
          .source_digest = setup.source.digest(),
          .compiler = nvrtc.version};
}

unsigned compile_job_count(unsigned cores, uint64_t free_bytes) {
  return unsigned(std::clamp<uint64_t>(free_bytes / kCompilerBudgetBytes, 1, cores));
}

void fill_gaps(std::vector<CompiledKernel>& kernels, std::vector<CompiledKernel> compiled) {
  auto next = compiled.begin();
  for (CompiledKernel& kernel : kernels) {
    if (kernel.image.empty()) kernel = std::move(*next++);
  }
}

std::vector<CompiledKernel> compile_kernels(const Setup& setup, const Nvrtc& nvrtc,
                                            const std::vector<Recipe>& recipes,
                                            const KernelDone& on_done,
                                            const std::stop_token& stop) {
  const auto make = [&](const Recipe& recipe, const std::stop_token& abandoned) {
    return compile(setup, nvrtc, recipe, abandoned);
  };
  return make_all(setup, recipes, make, on_done, stop);
}

std::vector<CompiledKernel> cached_kernels(const Setup& setup, const Nvrtc& nvrtc,
                                           const std::vector<Recipe>& recipes,
                                           const std::function<void(const std::string&)>& status,
                                           const std::stop_token& stop) {
  const KernelCache cache = setup.cache();
  std::vector<CompiledKernel> kernels(recipes.size());
  std::vector<Recipe> missing;
  std::vector<std::string> unfinished;
  for (size_t index = 0; index < recipes.size(); ++index) {
    if (std::optional<CompiledKernel> kernel = cache.find(recipes[index])) {
      kernels[index] = std::move(*kernel);
    } else {
      missing.push_back(recipes[index]);
      unfinished.push_back(recipes[index].stage);
    }
  }
  if (missing.empty()) return kernels;

  const std::string why = cache.why_missing(missing.front());
  const auto tell = [&] {
    if (unfinished.empty() || !status) return;
    const std::string others = std::to_string(unfinished.size() - 1);
    status("Compiling the " + missing.front().code.name() + " kernel " + unfinished.front() +
           (unfinished.size() > 1 ? " and " + others + " more" : "") + ", because " + why);
  };
  const auto make = [&](const Recipe& recipe, const std::stop_token& abandoned) {
    return compile_into_cache(setup, nvrtc, recipe, abandoned);
  };
  const auto on_done = [&](const CompiledKernel& kernel) {
    unfinished.erase(std::ranges::find(unfinished, kernel.recipe.stage));
    tell();
  };
  tell();
  fill_gaps(kernels, make_all(setup, missing, make, on_done, stop));
  return kernels;
}

}  // namespace kiln::compiler
