#pragma once

// The system's calls on files, from which this folder's classes are made. None throws: after a
// failure, with_system_reason() has the cause.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>

#include "engine/base/descriptor.h"

namespace kiln::file_calls {

enum class Purpose {
  Read,
  Write,   // A file or device that exists.
  Update,  // Read and write a file that exists.
  Lock,    // The same, but make it if need be.
  Append,  // Make it if need be.
  Create,  // Fail if it exists.
};

// Others may read, write, replace or remove the file meanwhile. No child process inherits it.
Descriptor open(const std::filesystem::path& path, Purpose purpose);
// These two leave nothing behind, however the process ends.
Descriptor open_temporary(const std::filesystem::path& folder);
Descriptor open_in_memory();
bool is_from_open_in_memory(int file);

std::optional<uint64_t> size_of(int file);
bool make_empty(int file);
// Without an offset, these go on from the last call. Reading stops short only at the file's end.
std::optional<size_t> read(int file, std::span<std::byte> bytes, std::optional<uint64_t> offset);
bool write(int file, std::span<const std::byte> bytes, std::optional<uint64_t> offset);
bool sync(int file);

// It lasts until the file is closed, and hinders nothing but other locks.
enum class Lock { Taken, Busy, Unsupported };
Lock try_lock(int file);

// For AtomicFile. Not every file system has files without a name.
Descriptor open_unnamed(const std::filesystem::path& folder);
std::filesystem::path path_of_unnamed(int file);
bool name_unnamed(int file, const std::filesystem::path& name);
bool failed_because_it_exists();

// All at once, and so that it survives a power failure. `from` must be closed.
enum class Replacement { Done, Failed, TargetIsOpen };
Replacement replace(const std::filesystem::path& from, const std::filesystem::path& to);

// `clean_up` runs when a signal or Ctrl-C ends the process, and may call only remove_at_once().
void before_interruption(void (*clean_up)());
void remove_at_once(const std::filesystem::path::value_type* path);

}  // namespace kiln::file_calls
