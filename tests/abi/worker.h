#pragma once

#include <cstdint>

#include "tests/abi/host.h"

namespace host {

class Worker : public testing::Test {
 protected:
  Worker() { scene.set_samples(kEndless); }

  static int64_t worker_of(const Session& session) {
    const int64_t id = kiln_session_worker_id(session.get());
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

}  // namespace host
