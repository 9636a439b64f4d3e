#include "engine/compiler/architecture.h"

#include <algorithm>

#include "engine/gpus/selection.h"
#include "tests/unit/compiler/tiny_kernels.h"

namespace kiln::compiler {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string named(const char* text) { return names_of(parse_architectures(text).named); }

TEST(Architectures, AreReadHoweverTheyAreTyped) {
  for (const char* text : {"86;120", "8.6 12.0", "sm_86,sm_120", " SM_120 ,\t86, sm86; ",
                           "\"86-real;120a\"", "sm-86\n12.0f\r\n"}) {
    EXPECT_EQ(named(text), "sm_86, sm_120") << text;
  }
  EXPECT_EQ(named("8.6+PTX"), "sm_86, compute_86");
  EXPECT_EQ(named("compute_90 75-virtual"), "compute_75, compute_90");
  EXPECT_TRUE(parse_architectures("Native").native);
  EXPECT_TRUE(parse_architectures("86, ALL").all);
}

TEST(Architectures, AnythingElseIsNamedInTheError) {
  for (const std::string word : {"ampere", "8", "12", "8.", ".86", "8.66", "sm_", "8600", "-"}) {
    EXPECT_THAT(failure_of([&] { parse_architectures("75 " + word); }),
                HasSubstr("'" + word + "' is no CUDA architecture"));
  }
}

TEST(Architectures, CubinsRunWithinTheirGenerationAndPtxOnAllLaterOnes) {
  const GpuTarget gpu{"", 86, 12040};
  EXPECT_TRUE(CodeType{80}.runs_on(gpu, 12090));
  EXPECT_FALSE(CodeType{89}.runs_on(gpu, 12000));
  EXPECT_FALSE(CodeType{75}.runs_on(gpu, 12000));
  EXPECT_FALSE(CodeType{86}.runs_on(gpu, 13000));
  EXPECT_TRUE((CodeType{75, true}.runs_on(gpu, 12040)));
  EXPECT_FALSE((CodeType{75, true}.runs_on(gpu, 12090)));
}

TEST(Architectures, AReleaseRunsOnEveryGpuFromTuringOn) {
  for (const int architecture : {75, 80, 86, 87, 89, 90, 100, 103, 110, 120, 121, 150}) {
    const auto runs = [&](CodeType code) { return code.runs_on({"", architecture, 13000}, 12090); };
    EXPECT_TRUE(std::ranges::any_of(release_code_types(), runs)) << architecture;
  }
}

TEST(Architectures, ThoseThatACompilerLacksAreRefusedByNameButLeftOutOfAll) {
  const Nvrtc old{"", "12.1.105", 12010, {75, 80, 86, 89, 90}, ""};
  std::string note;
  EXPECT_THAT(
      failure_of([&] { Selection("86 120 61").built_by(old, note); }),
      AllOf(HasSubstr("for sm_61, sm_120."), HasSubstr("sm_75, sm_80, sm_86, sm_89, sm_90")));
  EXPECT_EQ(names_of(Selection("all").built_by(old, note)),
            "sm_75, compute_75, sm_80, sm_86, sm_89, sm_90");
  EXPECT_THAT(note, HasSubstr("sm_100, sm_120"));
}

}  // namespace
}  // namespace kiln::compiler
