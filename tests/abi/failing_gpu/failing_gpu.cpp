// Preloaded into a worker, it takes over the simulated driver's state. The GPU then faults for
// good on SIGUSR1, and hangs on SIGUSR2, while the rest of the process lives on. With the variable
// KILN_TEST_DRIVER_FAILS the driver does not start.

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <initializer_list>

#include "tests/unit/simulated_gpu/driver/simulation.h"

namespace kiln::simulated {
namespace {

constexpr int kIllegalAddress = 700;
constexpr int kUnknownError = 999;

std::atomic<int> received = 0;

[[gnu::constructor]] void listen() {
  for (const int number : {SIGUSR1, SIGUSR2}) std::signal(number, [](int got) { received = got; });
}

}  // namespace

Simulation& simulation() {
  static Simulation state = {
      .start_result = std::getenv("KILN_TEST_DRIVER_FAILS") != nullptr ? kUnknownError : 0};
  while (received == SIGUSR2) pause();
  if (received == SIGUSR1) state.launch_result = kIllegalAddress;
  return state;
}

}  // namespace kiln::simulated
