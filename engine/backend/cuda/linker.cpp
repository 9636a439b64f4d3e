#include "engine/backend/cuda/linker.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <future>

#include "engine/base/error.h"
#include "engine/base/tasks.h"

namespace kiln::cuda {
namespace {

// Each takes about 100 MB, and the render needs cores too.
constexpr unsigned kMostCompilers = 4;

class Link {
 public:
  Link(const Context& context, int max_registers)
      : context_(context),
        values_{std::bit_cast<void*>(intptr_t{max_registers}), log_.data(),
                std::bit_cast<void*>(log_.size() - 1)} {
    std::array options = {kJitMaxRegisters, kJitErrorLog, kJitErrorLogBytes};
    check_with_log(context_->cuLinkCreate(options.size(), options.data(), values_.data(), &state_));
  }
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link() { context_->cuLinkDestroy(state_); }

  void add(const std::string& unit) const {
    check_with_log(context_->cuLinkAddData(state_, kJitInputPtx, unit.c_str(), unit.size() + 1,
                                           "materials", 0, nullptr, nullptr));
  }

  std::vector<std::byte> complete() const {
    std::byte* image = nullptr;
    size_t bytes = 0;
    check_with_log(context_->cuLinkComplete(state_, &image, &bytes));
    return {image, image + bytes};
  }

 private:
  void check_with_log(Result result) const try {
    check(result, "compiling materials");
  } catch (const Error& error) {
    throw Error(error.kind(), std::string(error.what()) + "\n" + log_.data());
  }

  const Context& context_;
  std::array<char, 2048> log_ = {};
  std::array<void*, 3> values_;  // The driver writes to them for as long as the link lives.
  Handle state_ = nullptr;
};

// One link compiles one unit at a time. But the driver caches each unit, so links that are thrown
// away can do the work side by side.
void compile_into_cache(const Context& context, const std::vector<std::string>& units,
                        int max_registers, const std::stop_token& stop) {
  std::atomic<size_t> taken = 0;
  const auto compile = [&] {
    for (size_t unit = taken++; unit < units.size() && !stop.stop_requested(); unit = taken++)
      Link(context, max_registers).add(units[unit]);
  };
  std::vector<std::future<void>> compilers(std::min(kMostCompilers, core_count() / 2));
  if (compilers.size() < 2 || units.size() < 2) return;
  for (std::future<void>& compiler : compilers) compiler = std::async(std::launch::async, compile);
  for (std::future<void>& compiler : compilers) compiler.get();
}

}  // namespace

std::vector<std::byte> link(const Context& context, const std::vector<std::string>& units,
                            int max_registers, const std::stop_token& stop) {
  compile_into_cache(context, units, max_registers, stop);
  const Link whole(context, max_registers);
  for (const std::string& unit : units) {
    throw_if_stopped(stop);
    whole.add(unit);
  }
  return whole.complete();
}

}  // namespace kiln::cuda
