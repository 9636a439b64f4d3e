// Compiled once for each stage, which KILN_STAGE names.

#define KILN_QUOTE(text) #text
#define KILN_QUOTE_EXPANDED(text) KILN_QUOTE(text)
#define KILN_JOIN(first, second) first##second
#define KILN_ENTRY(stage) KILN_JOIN(kiln_, stage)

// clang-format off
#include KILN_QUOTE_EXPANDED(kernel/stages/KILN_STAGE.h)
// clang-format on

namespace kiln::kernel {

// The register cap, as the number of blocks that must fit in a multiprocessor's 65,536 registers.
// No architecture holds fewer than 1,024 threads or 16 blocks.
constexpr int kBlocksByRegisters = 65536 / (KILN_THREADS * KILN_MAX_REGISTERS);
constexpr int kResidentThreads = __CUDA_ARCH__ == 750 ? 1024 : 1536;
constexpr int kBlocksByThreads = KILN_THREADS < 128 ? 16 : kResidentThreads / KILN_THREADS;
constexpr int kBlocks =
    kBlocksByRegisters < kBlocksByThreads ? kBlocksByRegisters : kBlocksByThreads;

extern "C" __global__ void __launch_bounds__(KILN_THREADS, kBlocks)
    KILN_ENTRY(KILN_STAGE)(const __grid_constant__ Launch launch) {
  run_in_grid<stages::KILN_STAGE>(launch, KILN_THREADS);
}

}  // namespace kiln::kernel
