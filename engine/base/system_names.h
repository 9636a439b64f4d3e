#pragma once

// What this system calls things, and where it keeps NVIDIA's.

#include <span>
#include <string>

namespace kiln {

struct SystemNames {
  const char* program_suffix;
  const char* library_prefix;
  const char* library_suffix;
  const char* list_separator;      // In variables such as PATH.
  const char* temporary_variable;  // It chooses the folder for temporary files.
  const char* cuda_driver;
  const char* denoiser;
  const char* denoiser_needs;  // Beside it, where it does not look by itself. Null for nothing.
  const char* python;
};
const SystemNames& system_names();

// A name for SharedLibrary, or a path where the system would not find it by its name.
std::string optix_driver();
// Such as "580.65.06". Empty where the system does not tell.
std::string nvidia_driver_release();

std::string nvrtc_file(int major);
std::string nvrtc_builtins_file(int major, int minor);

// In these patterns the parts are apart by "/", and a part may end in a star.
struct NvrtcPlaces {
  struct Root {
    const char* variable;  // It lists folders. Null is the root of the file system.
    const char* pattern;
  };
  // What the user's shell has chosen, and what is installed. Blender is often started from a
  // desktop, without the variables of a shell.
  std::span<const Root> chosen_roots, installed_roots;
  std::span<const char* const> library_folders;  // Seen from a root.
};
const NvrtcPlaces& nvrtc_places();

}  // namespace kiln
