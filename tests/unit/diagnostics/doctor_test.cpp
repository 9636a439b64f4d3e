#include "engine/diagnostics/doctor.h"

#include "engine/base/files.h"
#include "tests/unit/compiler/tiny_kernels.h"

namespace kiln::compiler {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Doctor : public WithNvrtc {
 protected:
  Diagnosis examine() const {
    return diagnose(setup_, {{{gpu_, uint64_t{24} << 30}}, gpu_.driver_version, ""});
  }
};

TEST_F(Doctor, NamesWhatItFindsAndFollowsTheCache) {
  EXPECT_TRUE(examine().gpu_usable);
  EXPECT_THAT(examine().text,
              AllOf(HasSubstr("cuda:0, Test GPU, sm_86, 24.0 GiB"),
                    HasSubstr("NVRTC " + nvrtc_.version + " at " + nvrtc_.library.string()),
                    HasSubstr("next render compiles"), HasSubstr(setup_.cache_folder.string())));
  load_kernels(setup_, gpu_, all_stages(), nullptr, {});
  EXPECT_THAT(examine().text, HasSubstr("and cached"));
}

TEST_F(Doctor, AdvisesTheCompilerThatSuitsTheDriver) {
  setup_.nvrtc = folder_ / "nowhere";
  gpu_.driver_version = 12040;
  EXPECT_FALSE(examine().gpu_usable);
  EXPECT_THAT(examine().text, AllOf(HasSubstr("nowhere"), HasSubstr("renders on the CPU"),
                                    HasSubstr("pip install nvidia-cuda-nvrtc-cu12")));
}

TEST_F(Doctor, NamesABadOrStaleTuningFile) {
  write_file(setup_.tuning_file, "{");
  EXPECT_THAT(examine().text, HasSubstr("tuning.json cannot be used"));
  EXPECT_TRUE(examine().gpu_usable);
  EXPECT_TRUE(examine().has_bad_settings);
  EXPECT_THAT(diagnose(setup_, {}).text, HasSubstr("tuning.json cannot be used"));
  setup_.tuning_is_named = true;
  EXPECT_FALSE(examine().gpu_usable);
  LaunchTable tuning;
  tuning.set(86, {}, "other source");
  write_file(setup_.tuning_file, tuning.to_json());
  EXPECT_THAT(examine().text, HasSubstr("Run `kiln kernels tune`"));
}

}  // namespace
}  // namespace kiln::compiler
