// Keeps the table in docs/support.md equal to the node list.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <regex>
#include <string>
#include <vector>

#include "engine/base/files.h"
#include "engine/shader/lowering.h"

namespace kiln::shader {
namespace {

struct Support {
  std::vector<std::string> outputs, limits;
};

void add_once(std::vector<std::string>& list, const std::string& item) {
  if (std::ranges::find(list, item) == list.end()) list.push_back(item);
}

std::string joined(const std::vector<std::string>& list, const char* separator) {
  std::string text;
  for (const std::string& item : list) text += (text.empty() ? "" : separator) + item;
  return text;
}

// The clauses of each row, as text.
std::vector<std::pair<std::string, std::string>> clauses_by_node() {
#define QUOTED(...) #__VA_ARGS__
#define OPERATION(function)
#define NODE(function, type, clauses, outputs) {type, QUOTED(clauses)},
#define ALSO(function, type, clauses, outputs) {type, QUOTED(clauses)},
#define PASS(type, clauses, words, output) {type, QUOTED(clauses)},
  return {
#include "kernel/nodes/list.def"
  };
}

std::string table() {
  std::map<std::string, Support> nodes;
  for (const Binding& row : bindings()) {
    Support& node = nodes[std::string(row.node_type)];
    if (row.effects != 0) add_once(node.outputs, "(shader)");
    for (const Binding::Output& output : row.outputs)
      add_once(node.outputs, std::string(output.id));
  }
  const std::pair<std::regex, const char*> limits[] = {
      {std::regex(R"re(ONLY_AT\("([^"]+)", ([^)]+)\))re"), "$1 other than $2"},
      {std::regex(R"re(ONLY_OFF\("([^"]+)"\))re"), "`$1`"},
      {std::regex(R"re(ONLY_MENU\("([^"]+)", "([^"]+)"\))re"), "`$1` other than $2"}};
  for (const auto& [type, clauses] : clauses_by_node()) {
    for (const auto& [pattern, wording] : limits) {
      for (std::sregex_iterator found(clauses.begin(), clauses.end(), pattern), end; found != end;
           ++found) {
        add_once(nodes.at(type).limits, found->format(wording));
      }
    }
  }

  std::string text = "| Node | Outputs | Reported |\n|---|---|---|\n";
  for (const auto& [type, node] : nodes) {
    text += "| `" + type + "` | " + joined(node.outputs, ", ") + " | " + joined(node.limits, "; ") +
            " |\n";
  }
  return text;
}

TEST(SupportPage, ListsTheNodesOfTheNodeList) {
  const std::string page = read_file(KILN_SUPPORT_PAGE);
  const std::string current = page.substr(0, page.find("| Node | Outputs |")) + table();
  if (std::getenv("KILN_UPDATE_DOCS") != nullptr) write_file(KILN_SUPPORT_PAGE, current);
  EXPECT_EQ(read_file(KILN_SUPPORT_PAGE), current) << "Run this test with KILN_UPDATE_DOCS=1.";
}

}  // namespace
}  // namespace kiln::shader
