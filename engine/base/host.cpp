#include "engine/base/host.h"

#include <cctype>

#include "engine/base/error.h"

namespace kiln {

namespace fs = std::filesystem;

size_t environment_choice(const char* name, std::initializer_list<std::string_view> choices) {
  return typed_choice(name, environment_variable(name), choices);
}

size_t typed_choice(const char* name, const std::string& value,
                    std::initializer_list<std::string_view> choices) {
  std::string word, all;
  for (const unsigned char letter : value) {
    if (std::isspace(letter) == 0) word += char(std::tolower(letter));
  }
  for (const std::string_view& choice : choices) {
    if (word.empty() || word == choice) return &choice - choices.begin();
    (all += all.empty() ? "" : &choice + 1 == choices.end() ? " or " : ", ") += choice;
  }
  throw Error(ErrorKind::InvalidArgument,
              std::string(name) + " is \"" + value + "\", but must be " + all);
}

fs::path typed_path(const std::string& text) {
  const bool is_in_home = text.starts_with("~/") ||
                          text.starts_with(std::string{'~', char(fs::path::preferred_separator)});
  return is_in_home ? home_folder() / text.substr(2) : fs::path(text);
}

fs::path kiln_cache_folder() {
  const fs::path chosen = typed_path(environment_variable("KILN_CACHE_DIR"));
  return chosen.empty() ? user_cache_folder() / "kiln" : chosen;
}

}  // namespace kiln
