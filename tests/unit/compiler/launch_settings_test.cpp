#include "engine/compiler/launch_settings.h"

#include "tests/unit/compiler/tiny_kernels.h"

namespace kiln::compiler {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr kernel::Stage kStage{};
constexpr LaunchSettings kBase{128, 64, -1};

std::string table_with(const std::string& values, const char* stage = kernel::info(kStage).name) {
  return R"({"format": 1, "architectures": {"9.0": {"kernels": {")" + std::string(stage) + "\": {" +
         values + "}}}}}";
}

TEST(LaunchTable, ChangesOnlyWhatItNames) {
  const LaunchTable table("\xEF\xBB\xBF// Mine\r\n" + table_with(R"("max_registers": 80)"), "");
  EXPECT_EQ(table.apply(kBase, 90, kStage, "any"), (LaunchSettings{128, 80, -1}));
  EXPECT_EQ(table.apply(kBase, 86, kStage, "any"), kBase);
}

TEST(LaunchTable, MeasuredSettingsHoldForTheirSourceOnlyAndKeepOtherSections) {
  LaunchTable written(table_with(R"("threads": 64)"), "");
  written.set(86, {{kStage, {256, 96, 0}}}, "measured");
  const LaunchTable table(written.to_json(), "");
  EXPECT_EQ(table.apply(kBase, 86, kStage, "measured"), (LaunchSettings{256, 96, 0}));
  EXPECT_EQ(table.apply(kBase, 86, kStage, "changed"), kBase);
  EXPECT_EQ(table.apply(kBase, 90, kStage, "changed").threads, 64);
}

TEST(LaunchTable, MistakesNameTheFileAndTheCause) {
  const std::pair<std::string, const char*> cases[] = {
      {table_with(R"("threads": 100)"), "steps of 32, not 100"},
      {table_with(R"("max_registers": "64")"), "from 24 to 255"},
      {table_with(R"("thread": 64)"), "thread is none of"},
      {table_with("", "misspelt"), "no kernel misspelt"},
      {R"({"format": 2})", "format"},
      {R"({"format": 1, "archi)", "parse error"}};
  for (const auto& mistake : cases) {
    EXPECT_THAT(failure_of([&] { LaunchTable(mistake.first, "tuning.json"); }),
                AllOf(HasSubstr("tuning.json"), HasSubstr(mistake.second)));
  }
}

}  // namespace
}  // namespace kiln::compiler
