#include <filesystem>
#include <thread>

#include "engine/base/files.h"
#include "engine/base/install.h"
#include "tests/abi/worker.h"
#include "tests/system/system.h"
#include "tests/unit/base/scratch_folder.h"

namespace host {
namespace {

using kiln::freeze_process;
using kiln::kill_process;

TEST_F(Worker, ThatIsKilledMidRenderIsReportedAndReplaced) {
  const Session session(session_options(true));
  EXPECT_THAT(session.render(scene.get(), [&] { kill_process(worker_of(session)); }).status,
              FailsWith(KILN_ERROR_WORKER, kiln::system_words().killed));
  expect_next_render_works(session);
}

TEST_F(Worker, ThatIsStuckMidRenderIsEndedAndReplaced) {
  kiln_session_options options = session_options(true);
  options.stall_seconds = 3;
  const Session session(options);
  const int64_t stuck = worker_of(session);
  EXPECT_THAT(session.render(scene.get(), [&] { freeze_process(stuck); }).status,
              FailsWith(KILN_ERROR_WORKER, "stopped responding"));
  expect_next_render_works(session);
  EXPECT_NE(worker_of(session), stuck);
}

TEST_F(Worker, ThatIsStuckDoesNotHoldUpACancel) {
  kiln_session_options options = session_options(true);
  options.stall_seconds = 60;
  const Session session(options);
  const Frame frame = session.render(scene.get(), [&] {
    freeze_process(worker_of(session));
    kiln_session_cancel(session.get());
  });
  EXPECT_EQ(frame.status, KILN_ERROR_CANCELLED);
  expect_next_render_works(session);
}

TEST_F(Worker, ThatIsSlowToStartDoesNotHoldUpACancel) {
  const Session session(session_options(true));
  freeze_process(worker_of(session));
  const std::jthread escape([&](const std::stop_token& answered) {
    for (; !answered.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(20)))
      kiln_session_cancel(session.get());
  });
  const kiln_device* device = nullptr;
  EXPECT_EQ(kiln_session_device(session.get(), &device), KILN_ERROR_CANCELLED);
}

TEST_F(Worker, ThatIsBusyAfterACancelDoesNotHoldUpTheRelease) {
  const Session session(session_options(true));
  ok(kiln_session_prepare(session.get(), scene.get()));
  freeze_process(worker_of(session));
  EXPECT_EQ(kiln_session_release(session.get()), KILN_OK) << kiln_last_error();
  expect_next_render_works(session);
}

TEST_F(Worker, IsNotBlamedForASlowCallback) {
  kiln_session_options options = session_options(true);
  options.stall_seconds = 3;
  scene.set_samples(64);
  const auto dawdle = [] { std::this_thread::sleep_for(std::chrono::milliseconds(3200)); };
  EXPECT_EQ(Session(options).render(scene.get(), dawdle).error, "");
}

TEST_F(Worker, ThatDiedWhileIdleIsReplacedUnnoticed) {
  const Session session(session_options(true));
  expect_next_render_works(session);
  kill_process(worker_of(session));
  while (kiln_session_worker_id(session.get()) != 0) std::this_thread::yield();
  expect_next_render_works(session);
}

TEST_F(Worker, ThatIsStuckHoldsUpNeitherPrepareNorDestroy) {
  auto session = std::make_unique<Session>(session_options(true));
  const int64_t stuck = worker_of(*session);
  freeze_process(stuck);
  scene.set_graph(std::string(size_t{8} << 20, ' '));  // More than a pipe holds.
  ok(kiln_session_prepare(session->get(), scene.get()));
  session.reset();
  EXPECT_FALSE(kiln::process_exists(stuck));
}

// Workers that start during these tests have the simulated driver.
class WorkerWithGpu : public Worker {
 protected:
  void SetUp() override {
    const kiln_device_list* list = nullptr;
    ok(kiln_device_list_create(1, &list));
    const std::unique_ptr<const kiln_device_list, decltype(&kiln_device_list_destroy)> owner(
        list, kiln_device_list_destroy);
    ASSERT_STREQ(list->devices[0]->name, "Simulated GPU");
    if (list->devices[0]->usable == 0) GTEST_SKIP() << list->devices[0]->kernels;
    options.device = "cuda";
    options.stall_seconds = 3;
  }

  Frame render_with_trouble(const Session& session, const char* trouble) {
    Frame frame = session.render(scene.get(), [&] { kiln::write_file(trouble_file_, trouble); });
    kiln::remove_file(trouble_file_);
    return frame;
  }

  kiln_session_options options = session_options(true);

 private:
  const std::filesystem::path driver_ = kiln::install_root() / "tests/simulated_gpu";
  const kiln::ScratchFolder folder_;
  const std::string trouble_file_ = folder_ / "trouble";
  const kiln::ScopedVariable libraries_{"LD_LIBRARY_PATH", driver_.string()};
  const kiln::ScopedVariable cache_{"KILN_CACHE_DIR", (driver_ / "cache").string()};
  const kiln::ScopedVariable trouble_{"KILN_TEST_GPU_TROUBLE", trouble_file_};
};

TEST_F(WorkerWithGpu, ThatHangsIsEndedAndReplaced) {
  const Session session(options);
  EXPECT_THAT(render_with_trouble(session, "hang").status,
              FailsWith(KILN_ERROR_WORKER, "stopped responding"));
  expect_next_render_works(session);
}

TEST_F(WorkerWithGpu, ThatFellBackToTheCpuLooksForTheGpuAgain) {
  options.device = "auto";
  const kiln::ScopedVariable failing("KILN_TEST_DRIVER_FAILS", "1");
  const Session session(options);
  const auto device_after_a_render = [&] {
    expect_next_render_works(session);
    const kiln_device* device = nullptr;
    ok(kiln_session_device(session.get(), &device));
    return std::string(device->id);
  };
  EXPECT_EQ(device_after_a_render(), "cpu");
  kiln::set_variable("KILN_TEST_DRIVER_FAILS", "");
  ok(kiln_session_release(session.get()));
  EXPECT_EQ(device_after_a_render(), "cuda:0");
  const int64_t on_gpu = worker_of(session);
  ok(kiln_session_release(session.get()));
  EXPECT_EQ(worker_of(session), on_gpu);
}

TEST_F(WorkerWithGpu, ThatFaultsIsReportedAndReplaced) {
  const Session session(options);
  EXPECT_THAT(render_with_trouble(session, "700").status,
              FailsWith(KILN_ERROR_DEVICE, "simulated error 700"));
  expect_next_render_works(session);
}

TEST_F(WorkerWithGpu, WhoseDriverIsResetSaysWhyAndIsReplaced) {
  const Session session(options);
  const int64_t first = worker_of(session);
  EXPECT_THAT(render_with_trouble(session, "702").status,
              FailsWith(KILN_ERROR_DEVICE, "The system reset the driver"));
  expect_next_render_works(session);
  EXPECT_NE(worker_of(session), first);
}

}  // namespace
}  // namespace host
