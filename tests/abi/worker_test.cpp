#include <sys/stat.h>

#include <csignal>
#include <filesystem>
#include <map>
#include <optional>
#include <thread>

#include "engine/base/install.h"
#include "tests/abi/host.h"

namespace host {
namespace {

class Worker : public testing::Test {
 protected:
  Worker() { scene.set_samples(kEndless); }

  static pid_t worker_of(const Session& session) {
    const auto id = static_cast<pid_t>(kiln_session_worker_id(session.get()));
    if (id <= 0) throw std::runtime_error("There is no worker");
    return id;
  }

  void expect_next_render_works(const Session& session) {
    scene.set_samples(1);
    const Frame frame = session.render(scene.get());
    ASSERT_EQ(frame.error, "");
    EXPECT_THAT(frame.left(), IsColor(1, 0, 0));
  }

  Scene scene;
};

bool exists(pid_t process) { return kill(process, 0) == 0; }

size_t shared_bytes() {
  size_t bytes = 0;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    std::error_code closed;
    struct stat status{};
    if (read_symlink(entry.path(), closed).string().starts_with("/memfd:kiln") &&
        stat(entry.path().c_str(), &status) == 0) {
      bytes += status.st_blocks * 512;
    }
  }
  return bytes;
}

TEST_F(Worker, ThatIsKilledMidRenderIsReportedAndReplaced) {
  const Session session(session_options(true));
  EXPECT_THAT(session.render(scene.get(), [&] { kill(worker_of(session), SIGKILL); }).status,
              FailsWith(KILN_ERROR_WORKER, "was killed"));
  expect_next_render_works(session);
}

TEST_F(Worker, ThatIsStuckMidRenderIsEndedAndReplaced) {
  kiln_session_options options = session_options(true);
  options.stall_seconds = 3;
  const Session session(options);
  const pid_t stuck = worker_of(session);
  EXPECT_THAT(session.render(scene.get(), [&] { kill(stuck, SIGSTOP); }).status,
              FailsWith(KILN_ERROR_WORKER, "stopped responding"));
  expect_next_render_works(session);
  EXPECT_NE(worker_of(session), stuck);
}

TEST_F(Worker, ThatIsStuckDoesNotHoldUpACancel) {
  kiln_session_options options = session_options(true);
  options.stall_seconds = 60;
  const Session session(options);
  const Frame frame = session.render(scene.get(), [&] {
    kill(worker_of(session), SIGSTOP);
    kiln_session_cancel(session.get());
  });
  EXPECT_EQ(frame.status, KILN_ERROR_CANCELLED);
  expect_next_render_works(session);
}

TEST_F(Worker, ThatIsSlowToStartDoesNotHoldUpACancel) {
  const Session session(session_options(true));
  kill(worker_of(session), SIGSTOP);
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
  kill(worker_of(session), SIGSTOP);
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
  kill(worker_of(session), SIGKILL);
  while (kiln_session_worker_id(session.get()) != 0) std::this_thread::yield();
  expect_next_render_works(session);
}

TEST_F(Worker, ThatIsStuckHoldsUpNeitherPrepareNorDestroy) {
  auto session = std::make_unique<Session>(session_options(true));
  const pid_t stuck = worker_of(*session);
  kill(stuck, SIGSTOP);
  scene.set_graph(std::string(size_t{8} << 20, ' '));  // More than a socket holds.
  ok(kiln_session_prepare(session->get(), scene.get()));
  session.reset();
  EXPECT_FALSE(exists(stuck));
}

TEST_F(Worker, GivesSharedMemoryBack) {
  const Session session(session_options(true));
  const size_t one_scene = shared_bytes();
  ASSERT_GT(one_scene, 1'000'000);
  for (int edit = 0; edit < 20; ++edit) {
    scene.set_panel_mesh(0);
    expect_next_render_works(session);
  }
  EXPECT_LT(shared_bytes(), 4 * one_scene);
  ok(kiln_scene_remove_mesh(scene.get(), kPanel));
  ok(kiln_session_release(session.get()));
  EXPECT_LT(shared_bytes(), one_scene / 10);
}

// Workers that start during these tests have the simulated driver.
class WorkerWithGpu : public Worker {
 protected:
  void SetUp() override {
    const std::filesystem::path folder = kiln::install_root() / "tests/simulated_gpu";
    set("LD_LIBRARY_PATH", folder);
    set("LD_PRELOAD", "libfailing_gpu.so");
    set("KILN_CACHE_DIR", folder / "cache");
    const kiln_device_list* list = nullptr;
    ok(kiln_device_list_create(1, &list));
    const std::unique_ptr<const kiln_device_list, decltype(&kiln_device_list_destroy)> owner(
        list, kiln_device_list_destroy);
    ASSERT_STREQ(list->devices[0]->name, "Simulated GPU");
    if (list->devices[0]->usable == 0) GTEST_SKIP() << list->devices[0]->kernels;
    options.device = "cuda";
    options.stall_seconds = 3;
  }

  void TearDown() override {
    for (const auto& [name, value] : before_) {
      if (value) {
        setenv(name.c_str(), value->c_str(), 1);
      } else {
        unsetenv(name.c_str());
      }
    }
  }

  void set(const char* name, const std::string& value) {
    std::optional<std::string>& old = before_[name];
    if (const char* text = std::getenv(name)) old = text;
    setenv(name, value.c_str(), 1);
  }

  kiln_session_options options = session_options(true);

 private:
  std::map<std::string, std::optional<std::string>> before_;
};

TEST_F(WorkerWithGpu, ThatHangsIsEndedAndReplaced) {
  const Session session(options);
  EXPECT_THAT(session.render(scene.get(), [&] { kill(worker_of(session), SIGUSR2); }).status,
              FailsWith(KILN_ERROR_WORKER, "stopped responding"));
  expect_next_render_works(session);
}

TEST_F(WorkerWithGpu, ThatFellBackToTheCpuLooksForTheGpuAgain) {
  options.device = "auto";
  set("KILN_TEST_DRIVER_FAILS", "1");
  const Session session(options);
  const auto device_after_a_render = [&] {
    expect_next_render_works(session);
    const kiln_device* device = nullptr;
    ok(kiln_session_device(session.get(), &device));
    return std::string(device->id);
  };
  EXPECT_EQ(device_after_a_render(), "cpu");
  unsetenv("KILN_TEST_DRIVER_FAILS");
  ok(kiln_session_release(session.get()));
  EXPECT_EQ(device_after_a_render(), "cuda:0");
  const pid_t on_gpu = worker_of(session);
  ok(kiln_session_release(session.get()));
  EXPECT_EQ(worker_of(session), on_gpu);
}

TEST_F(WorkerWithGpu, ThatFaultsIsReportedAndReplaced) {
  const Session session(options);
  EXPECT_THAT(session.render(scene.get(), [&] { kill(worker_of(session), SIGUSR1); }).status,
              FailsWith(KILN_ERROR_DEVICE, "simulated error 700"));
  expect_next_render_works(session);
}

}  // namespace
}  // namespace host
