// Keeps the table in docs/support.md equal to the node list.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

#include "engine/base/files.h"
#include "engine/shader/lowering.h"

namespace kiln::shader {
namespace {

void add_once(std::vector<std::string>& list, const std::string& item) {
  if (std::ranges::find(list, item) == list.end()) list.push_back(item);
}

std::string joined(const std::vector<std::string>& list, const char* separator) {
  std::string text;
  for (const std::string& item : list) text += (text.empty() ? "" : separator) + item;
  return text;
}

std::string table() {
  std::map<std::string, std::vector<std::string>> nodes;
  for (const Binding& row : bindings()) {
    std::vector<std::string>& outputs = nodes[std::string(row.node_type)];
    if (row.effects != 0) add_once(outputs, "(shader)");
    for (const Binding::Output& output : row.outputs) add_once(outputs, std::string(output.id));
  }
  std::string text = "| Node | Outputs |\n|---|---|\n";
  for (const auto& [type, outputs] : nodes)
    text += "| `" + type + "` | " + joined(outputs, ", ") + " |\n";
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
