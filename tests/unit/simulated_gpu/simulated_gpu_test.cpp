// The CUDA back end's host code and the kernel store together, on a driver that can be made old,
// new, small or broken without harm.

#include "engine/base/files.h"
#include "engine/base/host.h"
#include "engine/base/install.h"
#include "engine/base/process.h"
#include "engine/base/shared_folder.h"
#include "engine/compiler/precompile.h"
#include "engine/compiler/words.h"
#include "engine/diagnostics/doctor.h"
#include "engine/diagnostics/tuner.h"
#include "engine/gpus/selection.h"
#include "engine/session/session.h"
#include "engine/session/trial_scene.h"
#include "tests/system/system.h"
#include "tests/unit/compiler/tiny_kernels.h"
#include "tests/unit/simulated_gpu/driver/simulation.h"

namespace kiln::compiler {
namespace {

namespace fs = std::filesystem;
using simulated::simulation;
using testing::AllOf;
using testing::HasSubstr;

constexpr uint32_t kWidth = 64;
constexpr uint32_t kHeight = 36;

struct Watcher : RenderListener {
  // With little memory, the frame comes in several tiles.
  void on_tile(const Tile& tile) override {
    picture.resize(size_t{4} * kWidth * kHeight);
    const scene::Rect& rect = tile.rect;
    for (size_t row = 0; row < rect.height; ++row) {
      std::ranges::copy(tile.passes[0].values.subspan(4 * row * rect.width, size_t{4} * rect.width),
                        &picture[4 * ((rect.y + row) * kWidth + rect.x)]);
    }
  }
  void on_progress(const Progress& progress) override {
    if (progress.phase == Phase::Compiling) compiles += progress.activity + "\n";
  }
  void on_warning(const std::string& message) override { ADD_FAILURE() << message; }

  std::vector<float> picture;
  std::string compiles;
};

scene::Scene small_scene() {
  scene::Scene scene = trial_scene();
  scene.settings.width = kWidth;
  scene.settings.height = kHeight;
  scene.settings.samples = 4;
  return scene;
}

Watcher render(Session& session) {
  Watcher watcher;
  session.render(small_scene(), {.picture_interval = -1}, watcher, {});
  return watcher;
}

Watcher render(const std::string& device) {
  Session session(device);
  return render(session);
}

bool is_right(const Watcher& watcher) {
  static const std::vector<float> kOnCpu = render("cpu").picture;
  return !kOnCpu.empty() && picture_difference(kOnCpu, watcher.picture) < kSamePicture;
}

class SimulatedGpu : public WithNvrtc {
 protected:
  void SetUp() override {
    WithNvrtc::SetUp();
    simulation() = {.driver_version = nvrtc_.cuda_version};
  }
  void TearDown() override { EXPECT_EQ(simulation().allocated_bytes, 0U); }

  void expect_refused(const testing::Matcher<std::string>& why) {
    EXPECT_THAT(failure_of([] { render("cuda"); }), why);
    const DeviceChoice automatic = choose_device("auto");
    EXPECT_EQ(automatic.info.id, "cpu");
    EXPECT_THAT(automatic.why_cpu, why);
    const Diagnosis diagnosis = diagnose(setup_, detect_gpus());
    EXPECT_FALSE(diagnosis.gpu_usable);
    EXPECT_THAT(diagnosis.text, why);
  }

  SetupOverride tiny_kernels_{setup_};
};

TEST_F(SimulatedGpu, RendersTheCpusPictureAndSaysOnlyOnceThatItCompiles) {
  const Watcher first = render("cuda");
  EXPECT_TRUE(is_right(first));
  EXPECT_THAT(first.compiles, AllOf(HasSubstr("sm_86"), HasSubstr("first use")));
  EXPECT_EQ(render("cuda").compiles, "");
  EXPECT_EQ(names_of(Selection("native").wanted()), "sm_86");
}

TEST_F(SimulatedGpu, TheTrialSceneGivesWorkToTheTracingAndShadingKernels) {
  Watcher watcher;
  std::vector<std::string> timed;
  const auto statistics =
      Session("cuda").render(small_scene(), {.time_kernels = true}, watcher, {});
  for (const NamedTime& time : statistics.kernels) {
    if (time.seconds > 0) timed.push_back(time.name);
  }
  EXPECT_THAT(timed, testing::IsSupersetOf({"trace_closest", "meet_lights", "shade_surface",
                                            "trace_shadow", "shade_side"}));
}

class GeneratedMaterials : public SimulatedGpu {
 protected:
  void SetUp() override {
    SimulatedGpu::SetUp();
    if (IsSkipped()) return;
    precompile(setup_, nvrtc_, {{86}}, nullptr);
    setup_.nvrtc = "none";
    set_variable("KILN_SHADING", "generated");
  }
  void TearDown() override {
    set_variable("KILN_SHADING", "");
    SimulatedGpu::TearDown();
  }
};

TEST_F(GeneratedMaterials, NeedOnlyTheDriverAndCompileOnce) {
  Session session("cuda");
  EXPECT_TRUE(is_right(render(session)));
  EXPECT_GT(simulation().launches_of_linked, 0);
  const int links = simulation().links;
  render(session);
  EXPECT_EQ(simulation().links, links);
}

TEST_F(GeneratedMaterials, AreWithdrawnForTheInterpreter) {
  Session session("cuda");
  render(session);
  simulation().launches_of_linked = 0;
  Watcher watcher;
  session.render(small_scene(), {.interprets = true}, watcher, {});
  set_variable("KILN_SHADING", "interpreted");
  EXPECT_TRUE(is_right(render(session)));
  EXPECT_EQ(simulation().launches_of_linked, 0);
}

TEST_F(GeneratedMaterials, ThatFailAreAnErrorOnlyWhereTheyWereAskedFor) {
  simulation().link_result = 218;
  EXPECT_THAT(failure_of([] { render("cuda"); }), HasSubstr("while compiling materials"));
  EXPECT_THAT(read_file(setup_.cache().folder() / "compile.log"),
              HasSubstr("Materials stay interpreted in shade_"));
  set_variable("KILN_SHADING", "auto");
  EXPECT_TRUE(is_right(render("cuda")));
  EXPECT_EQ(simulation().launches_of_linked, 0);
}

TEST_F(GeneratedMaterials, MayNotHaveMoreStackThanIsSetAside) {
  simulation().linked_stack_bytes = 2056;
  EXPECT_THAT(failure_of([] { render("cuda"); }), HasSubstr("need 2056 bytes of stack"));
}

TEST_F(SimulatedGpu, AnOldGpuIsRefusedWithItsReason) {
  simulation().architecture = 61;
  expect_refused(HasSubstr("too old (sm_61)"));
}

TEST_F(SimulatedGpu, AnOldDriverIsRefusedWithItsRemedy) {
  simulation().driver_version = 11040;
  expect_refused(HasSubstr("driver 525 or later"));
}

TEST_F(SimulatedGpu, ADriverThatDoesNotStartIsExplained) {
  simulation().start_result = 803;
  expect_refused(HasSubstr("Restart the computer"));
  simulation().start_result = 100;
  expect_refused(HasSubstr("finds no GPU"));
}

TEST_F(SimulatedGpu, OneThatIsNewerThanEveryCompilerRendersFromPtx) {
  simulation().architecture = 200;
  simulation().driver_version = 19000;
  const Watcher lazy = render("cuda");
  EXPECT_TRUE(is_right(lazy));
  EXPECT_THAT(lazy.compiles, HasSubstr("compute_"));

  setup_.nvrtc = "none";
  precompile(setup_, nvrtc_, {{90}}, nullptr);
  expect_refused(AllOf(HasSubstr("no precompiled kernels for sm_200"), HasSubstr("Install NVRTC")));
  precompile(setup_, nvrtc_, {{90}, {75, true}}, nullptr);
  EXPECT_TRUE(is_right(render("cuda")));
}

TEST_F(SimulatedGpu, TooLittleMemoryIsNamedAndTheNextRenderWorks) {
  Session session("cuda");
  int failures = 0;
  // Each size runs out at another allocation, until one is enough.
  for (size_t bytes = 1 << 10; bytes < (size_t{1} << 30); bytes *= 4) {
    simulation().memory_bytes = bytes;
    try {
      EXPECT_TRUE(is_right(render(session)));
      EXPECT_GE(failures, 4);  // From then on, the scene goes to host memory.
      return;
    } catch (const Error& error) {
      EXPECT_EQ(error.kind(), ErrorKind::OutOfMemory);
      EXPECT_THAT(error.what(), AllOf(HasSubstr("out of memory"), HasSubstr("needed for")));
      EXPECT_EQ(simulation().allocated_bytes, 0U);
      ++failures;
    }
  }
  FAIL() << "No amount of memory was enough";
}

TEST_F(SimulatedGpu, ACardThatWasFullAtTheStartRendersOnceItIsFree) {
  simulation().context_result = 2;
  Session session("cuda");
  EXPECT_THAT(failure_of([&] { render(session); }), HasSubstr("simulated error 2"));
  DetectedGpus detected = detect_gpus();
  try_contexts(detected);
  const Diagnosis diagnosis = diagnose(setup_, detected);
  EXPECT_FALSE(diagnosis.gpu_usable);
  EXPECT_THAT(diagnosis.text, HasSubstr("memory is full"));
  simulation().context_result = 0;
  EXPECT_TRUE(is_right(render(session)));
}

TEST_F(SimulatedGpu, AFailedLaunchIsAnErrorAndNoPicture) {
  simulation().launch_result = 702;  // A watchdog's time-out.
  EXPECT_THAT(failure_of([] { render("cuda"); }), HasSubstr("simulated error 702"));
}

TEST_F(SimulatedGpu, RendersFromACacheWhoseEntriesAreAllCutOff) {
  render("cuda");
  for (const fs::path& file : list_folder(setup_.cache_folder)) {
    if (file.extension() == ".cubin") fs::resize_file(file, fs::file_size(file) / 2);
  }
  const Watcher watcher = render("cuda");
  EXPECT_TRUE(is_right(watcher));
  EXPECT_THAT(watcher.compiles, HasSubstr("damaged"));
}

TEST_F(SimulatedGpu, EightProcessesRenderFromOneEmptyCache) {
  // This program runs this test again in each of them.
  if (const std::string shared = environment_variable("KILN_TEST_SHARED_CACHE"); !shared.empty()) {
    setup_.cache_folder = shared;
    ASSERT_TRUE(is_right(render("cuda")));
    return;
  }
  const std::string shared = folder_ / "共有";
  const ProcessOptions options{
      .command = {file_of_this_code().string(), "--gtest_filter=*.EightProcesses*"},
      .environment = {"KILN_TEST_SHARED_CACHE=" + shared, "KILN_SHADING=interpreted"}};
  std::vector<std::unique_ptr<Process>> processes;
  while (processes.size() < 8) processes.push_back(std::make_unique<Process>(options));
  for (const auto& process : processes) {
    const ProcessResult result = process->wait();
    EXPECT_TRUE(result.succeeded()) << result.output;
  }
  const auto is_cubin = [](const fs::path& file) { return file.extension() == ".cubin"; };
  EXPECT_EQ(std::ssize(split(read_file(shared + "/compile.log"), "\n")),
            std::ranges::count_if(list_folder(shared), is_cubin));
}

}  // namespace
}  // namespace kiln::compiler
