#include "engine/base/windows/command_line.h"

#include <map>

#include "engine/base/windows/api.h"

namespace kiln::windows {
namespace {

// Backslashes are doubled only before a quote.
std::string quoted(const std::string& word) {
  std::string text = "\"";
  size_t backslashes = 0;
  for (const char letter : word) {
    if (letter == '"') text.append(backslashes + 1, '\\');
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    text += letter;
  }
  return text.append(backslashes, '\\') + '"';
}

struct ByNameInAnyCase {
  bool operator()(const std::wstring& one, const std::wstring& other) const {
    return CompareStringOrdinal(one.c_str(), -1, other.c_str(), -1, TRUE) == CSTR_LESS_THAN;
  }
};

}  // namespace

std::wstring command_line(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) line += (line.empty() ? "" : " ") + quoted(word);
  return wide(line);
}

std::wstring environment_block(const std::vector<std::string>& changes) {
  std::map<std::wstring, std::wstring, ByNameInAnyCase> variables;
  // The current folders of drives have names such as "=C:".
  const auto add = [&](const std::wstring& entry) {
    variables[entry.substr(0, entry.find(L'=', 1))] = entry;
  };
  wchar_t* own = GetEnvironmentStringsW();
  for (const wchar_t* entry = own; *entry != L'\0'; entry += wcslen(entry) + 1) add(entry);
  FreeEnvironmentStringsW(own);
  for (const std::string& change : changes) add(wide(change));
  std::wstring block;
  for (const auto& [name, entry] : variables) (block += entry) += L'\0';
  return block + L'\0';
}

}  // namespace kiln::windows
