#include "plugin/src/link.h"

#include <mutex>
#include <unordered_map>

#include "engine/base/channel.h"

namespace kiln::plugin {

struct Link::State : std::enable_shared_from_this<State> {
  State(Descriptor pipe, SharedPool own_memory, Descriptor other_memory)
      : own(std::move(own_memory)), other(std::move(other_memory)), channel(std::move(pipe)) {}

  SharedPool own;
  SharedView other;
  std::mutex mutex;
  uint64_t loan_count = 0;
  std::unordered_map<uint64_t, std::shared_ptr<const void>> lent;
  Channel channel;

  // Arrays that follow each other in a message, and have one owner, are one loan.
  struct LastLoan {
    uint64_t id = 0;
    std::shared_ptr<const void> owner;
  };

  std::optional<scene::Loan> lend(const Array<std::byte>& array, LastLoan& last) {
    const std::optional<SharedPlace> place = own.locate(array.data());
    if (!place) return std::nullopt;
    if (array.owner() != last.owner) {
      const std::lock_guard lock(mutex);
      lent.emplace(++loan_count, array.owner());
      last = {loan_count, array.owner()};
    }
    return scene::Loan{last.id, *place};
  }

  Array<std::byte> borrow(const scene::Loan& loan, size_t size, LastLoan& last) {
    const Array<std::byte> mapped = other.read(loan.place, size);
    if (loan.id == last.id) return {mapped.span(), last.owner};
    const auto give_back = [link = weak_from_this(), id = loan.id, mapped](const void*) {
      const std::shared_ptr<State> state = link.lock();
      if (!state) return;
      scene::Writer writer;
      writer.value(Say::LoanReturned);
      writer.word(id);
      state->channel.send(writer.finish());
    };
    last = {loan.id, {mapped.data(), give_back}};
    return {mapped.span(), last.owner};
  }
};

Link::Link(Descriptor pipe, const SharedPool& own_memory, Descriptor other_memory)
    : state_(std::make_shared<State>(std::move(pipe), own_memory, std::move(other_memory))) {}

void Link::write(Say what, const std::function<void(scene::Writer&)>& body) {
  State::LastLoan last;
  scene::Writer writer([&](const Array<std::byte>& array) { return state_->lend(array, last); });
  writer.value(what);
  body(writer);
  state_->channel.send(writer.finish());
}

std::optional<Message> Link::receive(double seconds) {
  while (std::optional<Array<std::byte>> bytes = state_->channel.receive(seconds)) {
    auto borrow = [state = state_, last = State::LastLoan()](const scene::Loan& loan,
                                                             size_t size) mutable {
      return state->borrow(loan, size, last);
    };
    scene::Reader body(std::move(*bytes), std::move(borrow));
    const auto what = body.read<Say>();
    if (what != Say::LoanReturned) return Message{what, std::move(body)};
    const std::lock_guard lock(state_->mutex);
    state_->lent.erase(body.word());
  }
  return std::nullopt;
}

bool Link::closed() const { return state_->channel.closed(); }

}  // namespace kiln::plugin
