#pragma once

// What tests ask of the operating system, and the engine does not.

#include <cstdint>
#include <string>
#include <utility>

#include "engine/base/descriptor.h"
#include "engine/base/host.h"

namespace kiln {

void set_variable(const char* name, const std::string& value);  // An empty one is removed.

// Sets a variable while it lives.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value)
      : name_(name), before_(environment_variable(name)) {
    set_variable(name, value);
  }
  ~ScopedVariable() { set_variable(name_, before_); }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;

 private:
  const char* name_;
  std::string before_;
};

void kill_process(int64_t id);  // As a user would from outside.
void freeze_process(int64_t id);
bool process_exists(int64_t id);

Descriptor duplicate(int descriptor);

struct SystemWords {
  const char* killed;       // How ProcessResult describes the end after kill_process().
  const char* bad_pointer;  // And that after a write to nowhere.
  const char* home_variable;
  const char* maths_library;  // It has cbrt().
};
const SystemWords& system_words();

}  // namespace kiln
