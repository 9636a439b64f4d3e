#pragma once

// The conversation between the library and its worker. Both are of one release, so unlike the
// encoding of edits it need not stay compatible.

#include <functional>
#include <memory>
#include <optional>

#include "engine/base/process.h"
#include "engine/scene/encoding.h"

namespace kiln::plugin {

// The order of the descriptors that the worker is passed.
constexpr size_t kPassedPipe = 0, kPassedScenes = 1, kPassedPictures = 2;

// The worker answers each question with Answer or Failure; the next is asked only after that.
enum class Say : uint64_t {
  WhichDevice,   // Question. Answer: DeviceReport.
  WhichDevices,  // Question. Answer: DetectedDevices.
  ImageModule,   // Question. Answer: why not.
  ProbeImage,    // Question: Image. Answer: why it cannot be read.
  Render,        // Question: edits, Request. Answer: RenderStatistics.
  Release,       // Question. Answer: whether the CPU stands in for a GPU.
  Prepare,       // Edits.
  Cancel,
  PictureTaken,

  Answer,
  Failure,  // ErrorKind, message.
  Picture,
  Progress,
  Warning,
  Alive,

  LoanReturned,  // Both ways; the Link itself deals with it.
};

struct Message {
  Say what;
  scene::Reader body;
};

// Arrays in the sender's pool are not copied: the other side reads them in place, and they
// live until it lets go of them. So every message that can hold one must be read.
class Link {
 public:
  Link(Descriptor pipe, const SharedPool& own_memory, Descriptor other_memory);

  // From any thread; it never waits.
  void write(Say what, const std::function<void(scene::Writer&)>& body);

  template <typename... Values>
  void send(Say what, const Values&... values) {
    write(what, [&]([[maybe_unused]] scene::Writer& writer) { (writer.value(values), ...); });
  }

  // Nothing after `seconds` of silence, or when the other side is gone. From one thread.
  std::optional<Message> receive(double seconds);
  bool closed() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace kiln::plugin
