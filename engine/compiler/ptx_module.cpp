#include "engine/compiler/ptx_module.h"

#include <vector>

#include "engine/base/error.h"

namespace kiln::compiler {
namespace {

constexpr std::string_view kIdentifierLetters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$%";
// Mangled names, and the constants that the compiler makes itself.
constexpr std::string_view kItemPrefixes[] = {"_", "$str"};

// The identifier that ends where one of `ends` first follows the item's directives.
std::string name_in(std::string_view head, std::string_view ends) {
  if (const size_t result = head.find("func_retval0"); result != std::string_view::npos)
    head.remove_prefix(head.find(')', result) + 1);
  head = head.substr(0, head.find_first_of(ends));
  head = head.substr(0, head.find_last_of(kIdentifierLetters) + 1);
  return std::string(head.substr(head.find_last_not_of(kIdentifierLetters) + 1));
}

// These say nothing that the code needs, and the oldest driver refuses the hint.
bool is_needless(std::string_view line) {
  return line.find_first_not_of('\t') == std::string_view::npos || line.ends_with(" inline asm") ||
         line.starts_with("\t.loc\t") || line.starts_with("\t.pragma \"used_bytes_mask");
}

std::string without_needless_lines(std::string_view body) {
  std::string kept;
  while (!body.empty()) {
    const std::string_view line = body.substr(0, body.find('\n'));
    body.remove_prefix(std::min(line.size() + 1, body.size()));
    if (!is_needless(line)) (kept += line) += '\n';
  }
  return kept;
}

}  // namespace

// Only the lines that open and close an item start without a tab, but for labels.
PtxModule::PtxModule(std::string_view text) {
  for (size_t at = text.find("\n."); at != std::string_view::npos; at = text.find("\n.", at)) {
    const std::string_view line = text.substr(at + 1, text.find('\n', at + 1) - at - 1);
    if (line.find(".func ") == std::string_view::npos &&
        line.find(".entry ") == std::string_view::npos) {
      if (line.ends_with(';')) items_[name_in(line, "[=;")] = {std::string(line), ""};
      at += line.size();
      continue;
    }
    const size_t start = at + 1;
    at = std::min(text.find_first_of("{;", start), text.size());
    if (!text.substr(at).starts_with('{')) continue;  // Only a prototype.
    const std::string_view head = text.substr(start, at - start);
    const size_t end = text.find("\n}", at);
    if (end == std::string_view::npos) throw Error(ErrorKind::Internal, "The PTX is cut off");
    items_[name_in(head, "(")] = {std::string(head),
                                  without_needless_lines(text.substr(at, end + 2 - at))};
    at = end;
  }
}

const PtxModule::Item& PtxModule::operator[](const std::string& name) const {
  const auto found = items_.find(name);
  if (found == items_.end()) throw Error(ErrorKind::Internal, "The PTX has no " + name);
  return found->second;
}

std::set<std::string> PtxModule::reached_from(std::string_view text) const {
  std::set<std::string> reached;
  for (std::vector<std::string_view> unread = {text}; !unread.empty();) {
    const std::string_view next = unread.back();
    unread.pop_back();
    for (const std::string_view prefix : kItemPrefixes) {
      for (const std::string& name : identifiers_in(next, prefix)) {
        const auto item = items_.find(name);
        if (item != items_.end() && reached.insert(name).second)
          unread.emplace_back(item->second.body);
      }
    }
  }
  return reached;
}

std::set<std::string> identifiers_in(std::string_view text, std::string_view prefix) {
  std::set<std::string> found;
  for (size_t at = text.find(prefix); at != std::string_view::npos; at = text.find(prefix, at)) {
    const size_t end = std::min(text.find_first_not_of(kIdentifierLetters, at), text.size());
    if (at == 0 || kIdentifierLetters.find(text[at - 1]) == std::string_view::npos)
      found.emplace(text.substr(at, end - at));
    at = end;
  }
  return found;
}

}  // namespace kiln::compiler
