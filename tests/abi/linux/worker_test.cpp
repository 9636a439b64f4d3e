#include "tests/abi/worker.h"

#include <sys/stat.h>

#include <filesystem>

namespace host {
namespace {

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

}  // namespace
}  // namespace host
