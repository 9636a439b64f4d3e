// Which tracer a session takes, and what it does when OptiX fails.

#include "engine/base/files.h"
#include "engine/base/install.h"
#include "engine/base/shared_folder.h"
#include "engine/base/system_names.h"
#include "engine/compiler/modules.h"
#include "engine/compiler/precompile.h"
#include "engine/compiler/shipped.h"
#include "engine/compiler/words.h"
#include "engine/diagnostics/doctor.h"
#include "engine/diagnostics/tuner.h"
#include "engine/optix/runtime.h"
#include "engine/session/tracing_choice.h"
#include "tests/system/system.h"
#include "tests/unit/compiler/tiny_kernels.h"
#include "tests/unit/simulated_gpu/driver/simulation.h"
#include "tests/unit/tracing/hardware.h"

namespace kiln {
namespace {

using compiler::failure_of;
using simulated::simulation;
using testing::AllOf;
using testing::HasSubstr;

// For all tests of this program: tiny kernels, beside the real programs for OptiX.
class Installation : public testing::Environment {
 public:
  void SetUp() override {
    const compiler::Setup real = compiler::Setup::from_environment();
    std::optional<compiler::CompiledKernel> programs =
        read_shipped_module(real, compiler::kOptixPrograms);
    const compiler::NvrtcChoice choice = choose_nvrtc(real, std::vector<compiler::CodeType>());
    if (!choice.nvrtc) GTEST_SKIP() << choice.why_none;
    ASSERT_TRUE(programs) << "The build made no programs for OptiX";
    setup.source = compiler::tiny_source();
    setup.program = KILN_PRECOMPILE;
    setup.shipped_folder = folder_ / "shipped";
    setup.cache_folder = folder_ / "cache";
    setup.nvrtc = "none";
    precompile(setup, *choice.nvrtc, {{80}}, nullptr);
    programs->recipe.source_digest = setup.source.digest();
    write_file(shipped_path(setup, programs->recipe), encode(*programs));
    override_.emplace(setup);
    set_variable("KILN_SHADING", "interpreted");
    set_variable("KILN_TRACING", "hardware");
  }

  compiler::Setup setup;

 private:
  ScratchFolder folder_;
  std::optional<compiler::SetupOverride> override_;
};

const compiler::Setup& setup =
    static_cast<Installation*>(testing::AddGlobalTestEnvironment(new Installation))->setup;

constexpr TracingTrial kFaster = {3e-6, 1e-6}, kSlower = {1e-6, 1.5e-6}, kAlike = {1e-6, 0.95e-6};

class Choice : public testing::Test {
 protected:
  void SetUp() override {
    simulation() = {};
    std::filesystem::remove_all(setup.cache_folder);
    // As many paths as a real render has, of which render() takes a few.
    scene_.settings.samples = 1 << 14;
  }
  void TearDown() override {
    EXPECT_EQ(simulation().allocated_bytes, 0U);
    simulation() = {};
    set_variable("KILN_TRACING", "hardware");
  }

  static DeviceInfo gpu() { return choose_device("cuda").info; }
  static std::vector<std::string> log() {
    return compiler::split(try_read_file(setup.cache_folder / "compile.log").value_or(""), "\n");
  }

  // Returns whether it took OptiX. The picture must be right either way.
  bool render(Session& session, bool interactive = false) const {
    const RenderOptions options = {.interactive = interactive, .sample_limit = 2};
    Session cpu("cpu");
    const Picture expected = kiln::render(cpu, scene_, options);
    Picture found = expected;
    std::ranges::fill(found.pixels, 0);
    const bool is_hardware = session.render(scene_, options, found, {}).hardware_tracing;
    EXPECT_LT(compiler::picture_difference(expected.pixels, found.pixels), compiler::kSamePicture);
    return is_hardware;
  }

  bool render(Tracing tracing) const {
    Session session("cuda", 0, tracing);
    return render(session);
  }

  static TracingChoice::Explanation explained(Tracing tracing) {
    return TracingChoice(gpu(), tracing).explain(*open_device(gpu()));
  }

  void expect_software_instead(const testing::Matcher<std::string>& why) const {
    Session session("cuda", 0, Tracing::Auto);
    EXPECT_FALSE(render(session));
    session.release();
    EXPECT_FALSE(render(session));
    EXPECT_THAT(log(), testing::ElementsAre(AllOf(HasSubstr("Tracing in software. "), why)));
    const auto doctor = explained(Tracing::Auto);
    EXPECT_THAT(doctor.text, AllOf(testing::StartsWith("in software. "), why));
    EXPECT_TRUE(doctor.can_render);
    EXPECT_FALSE(explained(Tracing::Hardware).can_render);
  }

  void expect_failure(const testing::Matcher<std::string>& why) const {
    remember_trial(gpu(), kFaster);
    expect_software_instead(why);
    EXPECT_THAT(failure_of([&] { render(Tracing::Hardware); }),
                AllOf(HasSubstr("Hardware tracing was asked for"), why));
  }

  TestScene scene_ = busy_scene();
};

TEST_F(Choice, FollowsTheVariableUnlessTheSessionHasItsOwn) {
  set_variable("KILN_TRACING", " Hardware\r");
  EXPECT_TRUE(render(Tracing::Default));
  EXPECT_FALSE(render(Tracing::Software));
  set_variable("KILN_TRACING", "software");
  EXPECT_FALSE(render(Tracing::Default));
  EXPECT_EQ(simulation().optix.starts.value, 1);
  set_variable("KILN_TRACING", "rtx");
  EXPECT_THAT(failure_of([] { Session("cpu"); }), HasSubstr("must be auto, software or hardware"));
}

TEST_F(Choice, TakesWhatTheTrialFoundFaster) {
  remember_trial(gpu(), kFaster);
  EXPECT_TRUE(render(Tracing::Auto));
  simulation().optix.starts = {};
  for (const TracingTrial& trial : {kSlower, kAlike}) {
    remember_trial(gpu(), trial);
    EXPECT_FALSE(render(Tracing::Auto));
  }
  EXPECT_EQ(simulation().optix.starts.value, 0);
  EXPECT_THAT(log(), testing::IsEmpty());
}

TEST_F(Choice, RunsTheTrialOnceForEachDriverAndAgainIfItsFileIsDamaged) {
  render(Tracing::Auto);
  const TracingTrial first = remembered_trial(gpu()).value_or(TracingTrial());
  EXPECT_GT(first.hardware_seconds, 0);
  render(Tracing::Auto);
  EXPECT_EQ(remembered_trial(gpu()).value_or(TracingTrial()).hardware_seconds,
            first.hardware_seconds);
  ++simulation().driver_version;
  EXPECT_FALSE(remembered_trial(gpu()));
  --simulation().driver_version;
  write_file(list_folder(setup.cache_folder / "tracing").at(0), "kiln-tracing-1 nan");
  EXPECT_FALSE(remembered_trial(gpu()));
}

TEST_F(Choice, KeepsNoSmallRenderAndNoGpuWithoutCoresWaitingForATrial) {
  simulation().architecture = 80;
  EXPECT_FALSE(render(Tracing::Auto));
  EXPECT_EQ(simulation().optix.starts.value, 0);
  simulation().architecture = 86;
  scene_.settings.samples = 4;
  EXPECT_FALSE(render(Tracing::Auto));
  EXPECT_FALSE(remembered_trial(gpu()));

  simulation().architecture = 80;
  EXPECT_THAT(explained(Tracing::Auto).text, HasSubstr("In a timed trial"));
  EXPECT_TRUE(remembered_trial(gpu()));
}

TEST_F(Choice, WeighsTheBuildsOfManyMeshesAgainstTheGain) {
  remember_trial(gpu(), {3e-9, 1e-9});
  for (int i = 0; i < 50; ++i) scene_.add(quad(), diffuse(0.5f), {at(float(i), 9, 0)});
  scene_.settings.samples = 16;
  Session session("cuda", 0, Tracing::Auto);
  EXPECT_FALSE(render(session, true));
  session.release();
  scene_.settings.samples = 1 << 20;
  EXPECT_TRUE(render(session, true));
}

TEST_F(Choice, ABuildWithoutProgramsTracesInSoftware) {
  const std::filesystem::path file = setup.shipped_folder / "optix_programs.ptx";
  const std::string whole = read_file(file);
  std::filesystem::remove(file);
  expect_failure(HasSubstr("no programs for OptiX"));
  write_file(file, whole);
}

TEST_F(Choice, AMissingModuleOrDriversLibraryIsAFailureOfTheDevice) {
  const auto fails = [](const std::filesystem::path& module, const char* driver, const char* why) {
    EXPECT_THAT([&] { optix::open_api(module, driver); },
                testing::Throws<Error>(AllOf(testing::Property(&Error::kind, ErrorKind::Device),
                                             testing::Property(&Error::what, HasSubstr(why)))));
  };
  fails(module_file("absent"), optix_driver().c_str(), "no module for OptiX");
  fails(module_file("kiln_optix"), "libabsent.so.1", "NVIDIA_DRIVER_CAPABILITIES");
}

TEST_F(Choice, AnOldOptixIsNamedWithItsRemedy) {
  simulation().optix.newest_abi = 84;
  expect_failure(HasSubstr("driver 535 or later"));
}

TEST_F(Choice, AnOptixThatDoesNotStartIsLeftAside) {
  simulation().optix.start_result = 7800;
  expect_failure(HasSubstr("while starting"));
}

TEST_F(Choice, AFailedCompileIsExplainedInOneLine) {
  simulation().optix.compile_result = 7299;
  expect_failure(HasSubstr("while compiling: Simulated error"));
}

TEST_F(Choice, AFailedBuildIsLeftAside) {
  simulation().optix.build_result = 7990;
  expect_failure(HasSubstr("while building its trees: Simulated error: the build gave up"));
}

TEST_F(Choice, AFailedLaunchIsFoundBeforeTheRender) {
  simulation().optix.launch_result = 7050;
  expect_failure(HasSubstr("while tracing"));
}

TEST_F(Choice, WrongHitsFailTheTrial) {
  simulation().optix.loses_hits = true;
  expect_software_instead(HasSubstr("wrong hits"));
}

TEST_F(Choice, ALaunchThatFailsInARenderEndsItAndTheNextIsInSoftware) {
  remember_trial(gpu(), kFaster);
  Session session("cuda", 0, Tracing::Auto);
  EXPECT_TRUE(render(session));
  simulation().optix.launch_result = 7050;
  EXPECT_THAT(failure_of([&] { render(session); }), HasSubstr("OptiX failed while tracing"));
  EXPECT_FALSE(render(session));
}

TEST_F(Choice, TreesThatDoNotFitAreBuiltInSoftwareForThatSceneAlone) {
  remember_trial(gpu(), kFaster);
  const TestScene small = scene_;
  scene_.add(ball(), diffuse(0.5f), std::vector(12, at(9, 9, 0)));
  Session session("cuda", 12 << 20, Tracing::Auto);
  EXPECT_FALSE(render(session));
  EXPECT_THAT(log(), testing::ElementsAre(HasSubstr("out of memory")));
  session.release();
  scene_ = small;
  EXPECT_TRUE(render(session));
}

TEST_F(Choice, AnEditBuildsOnlyWhatChangedAndADeformingMeshIsRefitted) {
  const simulated::SimulatedOptix& optix = simulation().optix;
  const scene::Id id = scene_.add(ball(), diffuse(0.5f), {at(0, 0, 1, 0.2f)});
  Session session("cuda", 0, Tracing::Hardware);
  render(session, true);
  const int builds = optix.builds.value;
  TestScene::edit(scene_.objects, id,
                  [](scene::Object& object) { object.transforms = {at(0.3f, 0, 1, 0.2f)}; });
  render(session, true);
  EXPECT_EQ(optix.builds.value, builds);
  for (int edit = 0; edit < 4; ++edit) {
    TestScene::edit(scene_.meshes, id, [](scene::Mesh& mesh) {
      std::vector<scene::Vec3> moved(mesh.positions.begin(), mesh.positions.end());
      for (scene::Vec3& each : moved) each[0] *= 1.2f;
      mesh.positions = std::move(moved);
    });
    render(session, true);
  }
  EXPECT_EQ(optix.builds.value, builds + 1);
  EXPECT_EQ(optix.refits.value, 3);
}

TEST_F(Choice, TheDoctorsVerdictFollowsTheTracer) {
  const auto diagnosis = [](bool can_render) {
    return diagnose(setup, compiler::detect_gpus(),
                    [&](size_t) { return compiler::TracingState{"this way", can_render}; });
  };
  EXPECT_THAT(diagnosis(true).text, testing::ContainsRegex("Tracing +this way"));
  EXPECT_TRUE(diagnosis(true).gpu_usable);
  EXPECT_THAT(diagnosis(false).text, HasSubstr("cannot render with hardware tracing"));
  EXPECT_FALSE(diagnosis(false).gpu_usable);
}

}  // namespace
}  // namespace kiln
