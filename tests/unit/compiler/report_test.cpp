#include "engine/compiler/report.h"

#include "engine/compiler/precompile.h"
#include "tests/unit/compiler/tiny_kernels.h"

namespace kiln::compiler {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;

using Report = WithNvrtc;

TEST_F(Report, UsesShippedKernelsWithoutACompilerButRebuildsOnlyWithOne) {
  precompile(setup_, nvrtc_, {{90}}, nullptr);
  setup_.nvrtc = "none";
  const std::vector<CompiledKernel> kernels = gather_kernels(setup_, "9.0", false);
  EXPECT_EQ(kernels.size(), kernel::kStageCount);
  EXPECT_TRUE(over_budget(kernels).empty());
  EXPECT_THAT(failure_of([&] { gather_kernels(setup_, "90", true); }),
              HasSubstr("sm_90 must be compiled"));
}

TEST_F(Report, APlantedStackFailsTheBudget) {
  setup_.source = tiny_source(R"(
    float table[600];
    for (int i = 0; i < 600; ++i) table[i] = values[i] * i;
    *values = table[int(*values)];)");
  EXPECT_THAT(over_budget(gather_kernels(setup_, "86", false)),
              Contains(AllOf(HasSubstr("sm_86"), HasSubstr(kernel::info(kStage).name),
                             HasSubstr("2400 bytes of stack"))));
}

TEST(Budgets, LimitTheCompilersMemoryToo) {
  CompiledKernel kernel;
  kernel.recipe.stage = kernel::kStages[0].name;
  kernel.compiler_bytes = 701'000'000;
  EXPECT_THAT(over_budget({kernel}), testing::ElementsAre(HasSubstr("701 MB to compile")));
}

}  // namespace
}  // namespace kiln::compiler
