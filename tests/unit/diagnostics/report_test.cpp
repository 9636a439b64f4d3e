#include "engine/diagnostics/report.h"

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

CompiledKernel measured(const char* compiler, int registers) {
  const Recipe recipe{kernel::kStages[0].name, {90}, 128, 96, {}, "", compiler};
  return {recipe, 0, {registers, 16, 4, 8, 0}, 1.5, 80'000'000, "cubin"};
}

TEST(ReportJson, KeepsItsPublishedKeys) {
  const std::string json = report_json({measured("13.0.88", 64)});
  for (const char* entry :
       {R"("format": 1)", R"("kernels": [)", R"("name": ")", R"("architecture": "sm_90")",
        R"("registers": 64)", R"("stack_bytes": 16)", R"("spill_store_bytes": 4)",
        R"("spill_load_bytes": 8)", R"("occupancy": 0.5)", R"("compile_seconds": 1.5)",
        R"("compiler_peak_bytes": 80000000)", R"("over_budget": [)"}) {
    EXPECT_THAT(json, HasSubstr(entry));
  }
}

TEST(Comparison, SetsEachCompilersFiguresUnderTheKernel) {
  const std::string name = kernel::kStages[0].name;
  const std::vector<ComparedBuild> builds = {{{measured("12.9.86", 79)}, {{name, 0.002}}, 0.0},
                                             {{measured("13.0.88", 254)}, {{name, 0.006}}, 0.25}};
  EXPECT_THAT(
      comparison_table(builds),
      testing::ContainsRegex(name + " +sm_90 +12.9.86 +79 .* 2.00\n +13.0.88 +254 .* 6.00"));
  EXPECT_THAT(comparison_json(builds), AllOf(HasSubstr(R"("picture_difference": 0.25)"),
                                             HasSubstr(R"("render_seconds": 0.006)")));
}

TEST(Budgets, AllowNoTracingKernelToSpill) {
  for (const kernel::StageInfo& stage : kernel::kStages) {
    if (!std::string_view(stage.name).starts_with("trace")) continue;
    CompiledKernel kernel;
    kernel.recipe.stage = stage.name;
    kernel.resources.spill_store_bytes = 4;
    EXPECT_THAT(over_budget({kernel}), testing::ElementsAre(HasSubstr("spill"))) << stage.name;
  }
}

TEST(Budgets, LimitTheCompilersMemoryToo) {
  CompiledKernel kernel;
  kernel.recipe.stage = kernel::kStages[0].name;
  kernel.compiler_bytes = 601'000'000;
  EXPECT_THAT(over_budget({kernel}), testing::ElementsAre(HasSubstr("601 MB to compile")));
}

TEST(Budgets, LimitTheCodeOfEachArchitecture) {
  CompiledKernel half = measured("13.0.88", 16);
  half.resources = {};
  half.image.resize(2'900'000);
  CompiledKernel other = half;
  other.recipe.code = {86};
  EXPECT_THAT(over_budget({half, other}), testing::IsEmpty());
  EXPECT_THAT(over_budget({half, other, half}),
              testing::ElementsAre(HasSubstr("sm_90: the kernels have 5800000 bytes together")));
}

}  // namespace
}  // namespace kiln::compiler
