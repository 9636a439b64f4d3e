#include "engine/base/host.h"

#include <gmock/gmock.h>

#include "engine/base/error.h"
#include "tests/system/system.h"

namespace kiln {
namespace {

TEST(EnvironmentChoice, IsTheFirstUnlessSetAndListsThemAllForAMistake) {
  const auto choice_for = [](const char* value) {
    set_variable("KILN_TEST_CHOICE", value);
    return environment_choice("KILN_TEST_CHOICE", {"auto", "on", "off"});
  };
  EXPECT_EQ(choice_for(""), 0U);
  EXPECT_EQ(choice_for("off"), 2U);
  EXPECT_THAT(
      [&] { choice_for("yes"); },
      testing::ThrowsMessage<Error>("KILN_TEST_CHOICE is \"yes\", but must be auto, on or off"));
}

}  // namespace
}  // namespace kiln
