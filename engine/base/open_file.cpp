#include "engine/base/open_file.h"

#include "engine/base/error.h"
#include "engine/base/file_calls.h"
#include "engine/base/host.h"
#include "engine/base/system_names.h"

namespace kiln {

OpenFile::OpenFile(std::string name, Descriptor file)
    : name_(std::move(name)), file_(std::move(file)) {
  if (!file_) fail("write");
}

OpenFile::OpenFile(const std::filesystem::path& path)
    : OpenFile(path.string(), file_calls::open(path, file_calls::Purpose::Update)) {}

OpenFile OpenFile::temporary() {
  const std::filesystem::path folder = temporary_folder();
  return {"a temporary file in " + folder.string() + " (" + system_names().temporary_variable +
              " chooses the folder)",
          file_calls::open_temporary(folder)};
}

OpenFile OpenFile::in_memory() { return {"a file in memory", file_calls::open_in_memory()}; }

uint64_t OpenFile::size() const {
  const std::optional<uint64_t> bytes = file_calls::size_of(file_.number());
  if (!bytes) fail("read");
  return *bytes;
}

bool OpenFile::read(uint64_t offset, std::span<std::byte> bytes) const {
  const std::optional<size_t> count = file_calls::read(file_.number(), bytes, offset);
  if (!count) fail("read");
  return *count == bytes.size();
}

void OpenFile::write(uint64_t offset, std::span<const std::byte> bytes) {
  if (!file_calls::write(file_.number(), bytes, offset)) fail("write");
}

void OpenFile::sync() {
  if (!file_calls::sync(file_.number())) fail("write");
}

// Some network file systems have no locks, and must still be usable.
bool OpenFile::claim() { return file_calls::try_lock(file_.number()) != file_calls::Lock::Busy; }

void OpenFile::fail(const char* doing) const {
  throw Error(ErrorKind::File, with_system_reason(std::string("Cannot ") + doing + " " + name_));
}

}  // namespace kiln
