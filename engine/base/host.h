#pragma once

// The machine and the user that this process runs for.

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>

namespace kiln {

std::string environment_variable(const char* name);  // Empty when it is not set.

// The place of its value among the choices, in any case; the first is the default. Throws Error for
// any other.
size_t typed_choice(const char* name, const std::string& value,
                    std::initializer_list<std::string_view> choices);
size_t environment_choice(const char* name, std::initializer_list<std::string_view> choices);

// A leading "~/" means the home folder, also where no shell saw it.
std::filesystem::path typed_path(const std::string& text);

// None of these need exist yet.
std::filesystem::path home_folder();
std::filesystem::path temporary_folder();
std::filesystem::path user_cache_folder();  // Of all the user's programs.
std::filesystem::path kiln_cache_folder();  // KILN_CACHE_DIR, else "kiln" in the above.

// What new processes can have without swapping, within the limits that this one is under.
uint64_t free_memory_bytes();

// With the rest of x86-64-v3.
bool processor_has_avx2();

int64_t process_id();

}  // namespace kiln
