#pragma once

#include <functional>
#include <string>

namespace CLI {
class App;
}

namespace kiln::cli {

constexpr int kExitFailure = 1;
constexpr int kExitUsage = 2;

// Declares a subcommand's arguments. It keeps CLI11, which is slow to compile, in one file.
class Command {
 public:
  explicit Command(CLI::App& app) : app_(&app) {}

  Command subcommand(const std::string& name, const std::string& description);
  void hide();  // From --help.

  // `names` is "-o,--output", or "FILE" for a positional argument. `value` holds the default and
  // must live as long as the action; command.cpp lists the types that it may have.
  template <typename Value>
  void option(const std::string& names, Value& value, const std::string& help);
  template <typename Value>
  void required(const std::string& names, Value& value, const std::string& help);
  void flag(const std::string& names, bool& value, const std::string& help);

  // Runs when this command is the last one named, and returns the exit code. An exception's
  // message is printed, and the code is then kExitFailure. Without an action, a command needs a
  // subcommand.
  void on_run(std::function<int()> action);

 private:
  CLI::App* app_;
};

// Parses the arguments against the subcommands that `declare` adds, and runs one.
int run_command_line(int count, char** arguments, void (&declare)(Command& kiln));

#define COMMAND(name) void add_##name##_command(Command& kiln);
#include "plugin/cli/commands.def"
#undef COMMAND

}  // namespace kiln::cli
