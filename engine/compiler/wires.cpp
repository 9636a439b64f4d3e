#include "engine/compiler/wires.h"

#include <algorithm>

#include "engine/compiler/ptx_module.h"

namespace kiln::compiler {
namespace {

bool is_wide(const std::string& wire) { return wire.starts_with("%kiln_wide_"); }

struct Wire {
  const std::string& name;
  std::string type;
  size_t offset;

  std::string place_in(const std::string& parameter) const {
    return "[" + parameter + "+" + std::to_string(offset) + "]";
  }
};

}  // namespace

Wires Wires::in(std::string_view code) {
  Wires wires;
  wires.names_ = identifiers_in(code, "%kiln_");
  return wires;
}

Wires Wires::read_by(std::string_view code) {
  Wires wires = in(code);
  std::erase_if(wires.names_, [&](const std::string& name) {
    return code.find(", " + name + ";") == std::string_view::npos;
  });
  return wires;
}

// The wide ones come first, which aligns them.
template <typename Line>
std::string Wires::for_each(const Line& line) const {
  std::string text;
  size_t offset = 0;
  for (const bool wide : {true, false}) {
    for (const std::string& name : names_) {
      if (is_wide(name) != wide) continue;
      text += line(Wire{name, wide ? ".b64 " : ".b32 ", offset}) + ";\n";
      offset += wide ? 8 : 4;
    }
  }
  return text;
}

std::string Wires::declared() const {
  return for_each([](const Wire& wire) { return ".reg " + wire.type + wire.name; });
}

std::string Wires::zeroed() const {
  return for_each([](const Wire& wire) { return "mov" + wire.type + wire.name + ", 0"; });
}

std::string Wires::parameter(const std::string& name) const {
  const size_t words = names_.size() + std::ranges::count_if(names_, is_wide);
  return ".param .align 8 .b8 " + name + "[" + std::to_string((words + 1) / 2 * 8) + "]";
}

std::string Wires::stored(const std::string& parameter) const {
  return for_each([&](const Wire& wire) {
    return "st.param" + wire.type + wire.place_in(parameter) + ", " + wire.name;
  });
}

std::string Wires::loaded(const std::string& parameter) const {
  return for_each([&](const Wire& wire) {
    return "ld.param" + wire.type + wire.name + ", " + wire.place_in(parameter);
  });
}

}  // namespace kiln::compiler
