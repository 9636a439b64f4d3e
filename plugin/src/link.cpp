#include "plugin/src/link.h"

#include <mutex>
#include <unordered_map>

#include "engine/base/channel.h"

namespace kiln::plugin {

struct Link::State : std::enable_shared_from_this<State> {
  State(Descriptor socket, SharedPool own_memory, Descriptor other_memory)
      : own(std::move(own_memory)), other(std::move(other_memory)), channel(std::move(socket)) {}

  SharedPool own;
  SharedView other;
  std::mutex mutex;
  uint64_t loan_count = 0;
  std::unordered_map<uint64_t, std::shared_ptr<const void>> lent;
  Channel channel;

  std::optional<scene::Loan> lend(const Array<std::byte>& array) {
    const std::optional<SharedPlace> place = own.locate(array.data());
    if (!place) return std::nullopt;
    const std::lock_guard lock(mutex);
    lent.emplace(++loan_count, array.owner());
    return scene::Loan{loan_count, *place};
  }

  Array<std::byte> borrow(const scene::Loan& loan, size_t size) {
    const Array<std::byte> mapped = other.read(loan.place, size);
    const auto give_back = [link = weak_from_this(), id = loan.id, mapped](const void*) {
      const std::shared_ptr<State> state = link.lock();
      if (!state) return;
      scene::Writer writer;
      writer.value(Say::LoanReturned);
      writer.word(id);
      state->channel.send(writer.finish());
    };
    return {mapped.span(), {mapped.data(), give_back}};
  }
};

Link::Link(Descriptor socket, const SharedPool& own_memory, Descriptor other_memory)
    : state_(std::make_shared<State>(std::move(socket), own_memory, std::move(other_memory))) {}

void Link::write(Say what, const std::function<void(scene::Writer&)>& body) {
  scene::Writer writer([&](const Array<std::byte>& array) { return state_->lend(array); });
  writer.value(what);
  body(writer);
  state_->channel.send(writer.finish());
}

std::optional<Message> Link::receive(double seconds) {
  while (std::optional<Array<std::byte>> bytes = state_->channel.receive(seconds)) {
    scene::Reader body(std::move(*bytes), [state = state_](const scene::Loan& loan, size_t size) {
      return state->borrow(loan, size);
    });
    const auto what = body.read<Say>();
    if (what != Say::LoanReturned) return Message{what, std::move(body)};
    const std::lock_guard lock(state_->mutex);
    state_->lent.erase(body.word());
  }
  return std::nullopt;
}

bool Link::closed() const { return state_->channel.closed(); }

}  // namespace kiln::plugin
