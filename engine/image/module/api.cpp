#include "engine/image/module/api.h"

#include <cstdio>
#include <exception>
#include <type_traits>

#include "engine/image/module/functions.h"

namespace {

// Gives `function` a last parameter for the message, which takes the place of an exception.
template <auto function>
struct Guarded;

template <typename Result, typename... Arguments, Result (*function)(Arguments...)>
struct Guarded<function> {
  using Outcome = std::conditional_t<std::is_void_v<Result>, bool, Result>;

  static Outcome call(Arguments... arguments, KilnImageMessage* message) {
    try {
      if constexpr (std::is_void_v<Result>) {
        function(arguments...);
        return true;
      } else {
        return function(arguments...);
      }
    } catch (const std::exception& error) {
      std::snprintf(message->text, sizeof message->text, "%s", error.what());
      return {};
    }
  }
};

}  // namespace

const KilnImageModule* kiln_image_module_5() {
  namespace module = kiln::image_module;
  static const KilnImageModule functions = {
      .open_image = Guarded<module::open_image>::call,
      .read_image = Guarded<module::read_image>::call,
      .describe_tiles = Guarded<module::describe_tiles>::call,
      .read_tile = Guarded<module::read_tile>::call,
      .close_image = module::close_image,
      .write_image = Guarded<module::write_image>::call,
      .find_transform = Guarded<module::find_transform>::call,
      .read_transform = Guarded<module::read_transform>::call,
      .apply_transform = module::apply_transform,
      .free_transform = module::free_transform,
  };
  return &functions;
}
