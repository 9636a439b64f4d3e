#include "plugin/cli/command.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstdint>
#include <cstdio>
#include <optional>
#include <vector>

#include "plugin/src/version.h"

namespace kiln::cli {
namespace {

// Carries an action's result out of CLI11's parse().
struct Finished : std::exception {
  explicit Finished(int exit_code) : code(exit_code) {}
  int code;
};

}  // namespace

Command Command::subcommand(const std::string& name, const std::string& description) {
  return Command(*app_->add_subcommand(name, description)->require_subcommand(1));
}

void Command::hide() { app_->group(""); }

template <typename Value>
void Command::option(const std::string& names, Value& value, const std::string& help) {
  app_->add_option(names, value, help);
}

template <typename Value>
void Command::required(const std::string& names, Value& value, const std::string& help) {
  app_->add_option(names, value, help)->required();
}

#define VALUE_TYPE(Value)                                                        \
  template void Command::option(const std::string&, Value&, const std::string&); \
  template void Command::required(const std::string&, Value&, const std::string&);
VALUE_TYPE(std::string)
VALUE_TYPE(std::optional<std::string>)
VALUE_TYPE(std::vector<std::string>)
VALUE_TYPE(int)
VALUE_TYPE(uint32_t)
VALUE_TYPE(std::optional<uint32_t>)
VALUE_TYPE(double)
#undef VALUE_TYPE

void Command::flag(const std::string& names, bool& value, const std::string& help) {
  app_->add_flag(names, value, help);
}

void Command::on_run(std::function<int()> action) {
  app_->require_subcommand(0, 1);
  // A subcommand's callback comes before its parent's.
  app_->callback([action = std::move(action)] { throw Finished(action()); });
}

int run_command_line(int count, char** arguments, void (&declare)(Command& kiln)) {
  CLI::App app("Kiln, a CUDA path tracer that renders files made for Cycles", "kiln");
  try {
    app.allow_windows_style_options(false);  // "/shots/a.kiln" is a path on every system.
    app.set_version_flag("--version", std::string(version()) + " (" + revision() + ")");
    app.require_subcommand(0, 1);
    Command kiln(app);
    declare(kiln);
    app.parse(count, arguments);
    (void)std::fputs(app.help().c_str(), stderr);
    return kExitUsage;
  } catch (const Finished& finished) {
    return finished.code;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kExitUsage;
  } catch (const std::exception& error) {
    (void)std::fprintf(stderr, "Error: %s\n", error.what());
    return kExitFailure;
  }
}

}  // namespace kiln::cli
