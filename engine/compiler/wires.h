#pragma once

// A set of the named registers of kernel/shading/wires.h, and PTX that handles them all.

#include <set>
#include <string>
#include <string_view>

namespace kiln::compiler {

class Wires {
 public:
  static Wires in(std::string_view code);
  static Wires read_by(std::string_view code);
  void add(const Wires& others) { names_.insert(others.names_.begin(), others.names_.end()); }

  std::string declared() const;
  std::string zeroed() const;

  // For passing them to a function, or back.
  std::string parameter(const std::string& name) const;
  std::string stored(const std::string& parameter) const;
  std::string loaded(const std::string& parameter) const;

 private:
  template <typename Line>
  std::string for_each(const Line& line) const;

  std::set<std::string> names_;
};

}  // namespace kiln::compiler
