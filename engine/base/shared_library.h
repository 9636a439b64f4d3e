#pragma once

#include <filesystem>
#include <string>

namespace kiln {

// A library opened at run time, with its symbols kept to itself. It stays loaded until the
// process ends, because drivers and thread pools do not survive being unloaded.
class SharedLibrary {
 public:
  // `name` is a path, or a file name for the system to search, but never in the current folder.
  // Does not throw: test the result.
  explicit SharedLibrary(const std::filesystem::path& name);

  explicit operator bool() const { return handle_ != nullptr; }
  const std::string& why_not() const { return why_not_; }  // The loader's words.

  // The file that was opened.
  std::string path() const;

  // Null when it is missing.
  template <typename Function>
  Function* find(const char* symbol) const {
    return reinterpret_cast<Function*>(address(symbol));
  }

  // Throws an Error of kind File when it is missing.
  template <typename Function>
  void bind(Function*& function, const char* symbol) const {
    function = reinterpret_cast<Function*>(required_address(symbol));
  }

 private:
  void* address(const char* symbol) const;
  void* required_address(const char* symbol) const;

  void* handle_;
  std::string why_not_;
};

}  // namespace kiln
