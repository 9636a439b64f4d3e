#pragma once

// PTX as NVRTC lays it out, cut into its functions and variables.

#include <map>
#include <set>
#include <string>
#include <string_view>

namespace kiln::compiler {

class PtxModule {
 public:
  struct Item {
    std::string head;  // A variable's whole definition, or a function's signature.
    std::string body;  // With its braces; empty for a variable.
  };

  explicit PtxModule(std::string_view text);

  // Throws Error if there is none.
  const Item& operator[](const std::string& name) const;

  // The items that the text names, and all that those name.
  std::set<std::string> reached_from(std::string_view text) const;

 private:
  std::map<std::string, Item, std::less<>> items_;
};

// The identifiers in the text that start with `prefix`.
std::set<std::string> identifiers_in(std::string_view text, std::string_view prefix);

}  // namespace kiln::compiler
