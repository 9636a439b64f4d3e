#include "engine/compiler/resources.h"

#include "tests/unit/compiler/tiny_kernels.h"

namespace kiln::compiler {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Resources, AreReadFromTheLogOfPtxas) {
  const Resources used = parse_resources(R"(ptxas info    : 0 bytes gmem
ptxas info    : Compiling entry function 'kiln_a' for 'sm_90'
ptxas info    : Function properties for kiln_a
ptxas         .     600 bytes stack frame, 4 bytes spill stores, 12 bytes spill loads
ptxas info    : Used 32 registers, used 1 barriers, 624 bytes cumulative stack size, 256 bytes smem
ptxas info    : Function properties for _Z1fPfi
ptxas         .     24 bytes stack frame, 8 bytes spill stores, 8 bytes spill loads)");
  EXPECT_EQ(used.registers, 32);
  EXPECT_EQ(used.stack_bytes, 624);
  EXPECT_EQ(used.spill_store_bytes, 12);
  EXPECT_EQ(used.spill_load_bytes, 20);
  EXPECT_EQ(used.shared_bytes, 256);
}

TEST(Resources, ALogWithoutFiguresIsAnError) {
  EXPECT_THAT(failure_of([] { parse_resources("ptxas info    : 0 bytes gmem"); }),
              HasSubstr("no figures"));
}

TEST(Resources, EachFigurePastItsBudgetIsNamed) {
  const kernel::StageInfo stage{"trace", 128, 64, 256, 0};
  EXPECT_TRUE(budget_overruns(stage, {64, 256, 0, 0, 0}).empty());
  EXPECT_THAT(budget_overruns(stage, {65, 264, 4, 4, 0}),
              ElementsAre("trace has 65 registers; its budget is 64",
                          HasSubstr("264 bytes of stack"), HasSubstr("4 bytes of spill")));
}

TEST(Resources, OccupancyFollowsTheTightestLimit) {
  EXPECT_DOUBLE_EQ(occupancy(90, 256, {.registers = 32}), 1);
  EXPECT_DOUBLE_EQ(occupancy(90, 128, {.registers = 64}), 32.0 / 64);
  EXPECT_DOUBLE_EQ(occupancy(90, 128, {.registers = 65}), 28.0 / 64);
  EXPECT_DOUBLE_EQ(occupancy(86, 32, {.registers = 16}), 16.0 / 48);
  EXPECT_DOUBLE_EQ(occupancy(86, 128, {.registers = 32, .shared_bytes = 40 << 10}), 8.0 / 48);
  EXPECT_EQ(occupancy(250, 128, {.registers = 32}), 0);
}

}  // namespace
}  // namespace kiln::compiler
