// Expands the node list into the table that the lowering searches.

#include <cstddef>
#include <type_traits>

#include "engine/shader/inputs.h"
#include "engine/shader/lowering.h"
#include "kernel/nodes/all.h"

namespace kiln::shader {
namespace {

// A property as a member of type T: a menu, a Switch, an ImageRef, a Table, an integer or floats.
template <typename T>
Words property_as(NodeReader& node, const char* name) {
  if constexpr (std::is_enum_v<T>) {
    return {Word::of_bits(node.menu(name, menu_items(T{})))};
  } else if constexpr (std::is_same_v<T, kernel::Switch> || std::is_integral_v<T>) {
    return {Word::of_bits(static_cast<int32_t>(kernel::clamp(node.number(name), -1e9f, 1e9f)))};
  } else if constexpr (std::is_same_v<T, kernel::ImageRef>) {
    return {node.ir().image(node.property(name).id)};
  } else if constexpr (std::is_same_v<T, kernel::Table>) {
    return node.table(node.property(name).numbers);
  } else {
    Words words = constant_words(node.property(name).numbers);
    words.resize(sizeof(T) / 4);
    return words;
  }
}

}  // namespace

// Clauses that set a member of the inputs. Members without one are zero.
#define FROM(member, ...) call.set(offsetof(In, member), sizeof(In{}.member), __VA_ARGS__);
// From a socket; then optionally its value where the node lacks it, or an Implicit.
#define IN(member, ...) FROM(member, read_input<sizeof(In{}.member) / 4>(node, __VA_ARGS__))
#define NORMAL(member, id) IN(member, id, Implicit::Normal)
#define TEXTURE_VECTOR(member) FROM(member, node.texture_vector(Implicit::Generated))
#define PROP(member, name) FROM(member, property_as<decltype(In{}.member)>(node, name))
#define SET(member, integer) FROM(member, Words(1, Word::of_bits(static_cast<uint32_t>(integer))))
#define OFFSET FROM(offset, node.offset())
#define WHOLE(words) call.inputs = (words);  // All members at once.
#define WEIGHT FROM(weight, call.weight)

// Clauses that say when a row fits. They come first.
#define IF(...) \
  if (!(__VA_ARGS__)) return false;
#define WHEN(name, value) IF(!node.has(name) || node.property(name).text == (value))
#define WHEN_IS(name, value) IF(node.property(name).text == (value))  // Not by default.
#define WHEN_SET(name) IF(node.has(name))
#define SKIP_AT(id, value) IF(!node.is_always(id, value))
#define LAST_AT(id, value) call.is_last_layer = node.is_always(id, value);

// Clauses for outputs.
#define OUT(member, id) \
  row.outputs.push_back({id, offsetof(Out, member) / 4, sizeof(Out::member) / 4});
#define SCATTERS row.effects = kScatters;
#define TRANSMITS row.effects = kTransmits;
#define EMITS row.effects = kEmits;
#define FILLS row.effects = kFills;
#define COVERS row.covers = true;

#define FILL(...) \
  []([[maybe_unused]] NodeReader& node, [[maybe_unused]] Call& call) { __VA_ARGS__ return true; }
#define OPERATION(function, variant)
#define NODE(function, variant, type, inputs, outputs) ROW(function, type, (inputs), outputs)
#define ALSO(function, type, inputs, outputs) ROW(function, type, (inputs), outputs)
#define ROW(function, type, inputs, ...)                                            \
  {                                                                                 \
    using In [[maybe_unused]] = InputsOf<&kernel::function>;                        \
    using Out [[maybe_unused]] = OutputsOf<&kernel::function>;                      \
    Binding& row = rows.emplace_back(Binding{type, Opcode::function, FILL inputs}); \
    __VA_ARGS__                                                                     \
  }
#define PASS(type, clauses, words, id)                          \
  rows.push_back({                                              \
    type, std::nullopt, FILL(clauses call.inputs = (words);), { \
      { id, 0, 0 }                                              \
    }                                                           \
  });

template <size_t kWidth, typename Fallback = float>
static Words read_input(NodeReader& node, const char* id, Fallback fallback = 0) {
  return node.input(id, kWidth, fallback);
}

const std::vector<Binding>& bindings() {
  static const std::vector<Binding> kRows = [] {
    using namespace kernel;  // NOLINT(google-build-using-namespace): rows name its constants.
    std::vector<Binding> rows;
#include "kernel/nodes/list.def"
    return rows;
  }();
  return kRows;
}

}  // namespace kiln::shader
