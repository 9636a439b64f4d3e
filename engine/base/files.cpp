#include "engine/base/files.h"

#include <array>
#include <atomic>

#include "engine/base/error.h"
#include "engine/base/file_calls.h"
#include "engine/base/host.h"
#include "engine/base/paths.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;
using file_calls::Purpose;
using Name = const fs::path::value_type*;

// What a signal's handler can safely read.
std::array<std::atomic<Name>, 16> partial_files;

void replace_listed(Name before, Name after) {
  for (std::atomic<Name>& slot : partial_files) {
    if (Name expected = before; slot.compare_exchange_strong(expected, after)) return;
  }
}

[[noreturn]] void fail(const char* doing, const fs::path& path) {
  throw Error(ErrorKind::File,
              with_system_reason(std::string("Cannot ") + doing + " " + path.string()));
}

// "shot (2).exr" for "shot.exr".
fs::path unused_name_beside(const fs::path& path) {
  for (int number = 2;; ++number) {
    fs::path other = path;
    other.replace_filename(path.stem().string() + " (" + std::to_string(number) + ")" +
                           path.extension().string());
    if (!status_of(other)) return other;
  }
}

}  // namespace

void remove_partial_files_on_signals() {
  file_calls::before_interruption([] {
    for (const std::atomic<Name>& slot : partial_files) {
      if (const Name path = slot.load()) file_calls::remove_at_once(path);
    }
  });
}

InputFile::InputFile(const fs::path& path)
    : path_(path), file_(file_calls::open(path, Purpose::Read)) {
  const std::optional<uint64_t> size = file_ ? file_calls::size_of(file_.number()) : std::nullopt;
  if (!size) fail("read", path);
  size_ = *size;
}

size_t InputFile::read(std::span<std::byte> bytes) {
  const std::optional<size_t> count = file_calls::read(file_.number(), bytes, std::nullopt);
  if (!count) fail("read", path_);
  return *count;
}

// `make` creates the file of that name, and says whether it did.
void AtomicFile::take_partial_name(const auto& make) {
  static std::atomic<unsigned> counter;
  while (true) {
    partial_ = absolute_path(path_).replace_filename(".kiln-" + std::to_string(process_id()) + "-" +
                                                     std::to_string(counter++) + ".partial");
    if (make(partial_)) return replace_listed(nullptr, partial_.c_str());
    partial_.clear();
    if (!file_calls::failed_because_it_exists()) fail("write", path_);
  }
}

void AtomicFile::drop_partial_name() {
  replace_listed(partial_.c_str(), nullptr);
  partial_.clear();
}

AtomicFile::AtomicFile(const fs::path& path)
    : path_(path), is_device_(path_is(FileStatus::Kind::Device, path)) {
  if (is_device_) {
    file_ = file_calls::open(path, Purpose::Write);
    if (!file_) fail("write", path_);
    return;
  }
  // Renaming onto a symbolic link would replace the link instead of its file.
  path_ = resolved_path(path).value_or(path);
  // A file without a name leaves nothing behind, however the process ends.
  file_ = file_calls::open_unnamed(absolute_path(path_).parent_path());
  if (file_) return;
  take_partial_name([&](const fs::path& name) {
    file_ = file_calls::open(name, Purpose::Create);
    return bool(file_);
  });
}

AtomicFile::~AtomicFile() {
  file_ = Descriptor();
  if (!partial_.empty()) remove_file(partial_);
  drop_partial_name();
}

void AtomicFile::write(std::span<const std::byte> bytes) {
  if (!file_calls::write(file_.number(), bytes, std::nullopt)) fail("write", path_);
}

std::string AtomicFile::path_for_library() const {
  if (is_device_) return path_.string();
  return kiln::path_for_library(partial_.empty() ? file_calls::path_of_unnamed(file_.number())
                                                 : partial_);
}

void AtomicFile::commit() {
  if (is_device_) return;
  if (!file_calls::sync(file_.number())) fail("write", path_);
  if (partial_.empty()) {
    take_partial_name(
        [&](const fs::path& name) { return file_calls::name_unnamed(file_.number(), name); });
  }
  file_ = Descriptor();
  const file_calls::Replacement replacement = file_calls::replace(partial_, path_);
  if (replacement == file_calls::Replacement::Failed) fail("write", path_);
  if (replacement == file_calls::Replacement::Done) return drop_partial_name();
  // It may be hours of rendering, which must not be lost to a picture viewer.
  const fs::path kept = unused_name_beside(path_);
  if (!rename_file(partial_, kept)) fail("write", path_);
  drop_partial_name();
  throw Error(ErrorKind::File, "Cannot replace " + path_.string() +
                                   ", which another program has open. The new file is " +
                                   kept.string());
}

std::string read_file(const fs::path& path) {
  InputFile file(path);
  std::string contents;
  contents.reserve(file.size());
  std::array<char, 16384> piece{};
  while (const size_t count = file.read(std::as_writable_bytes(std::span(piece)))) {
    contents.append(piece.data(), count);
  }
  return contents;
}

void write_file(const fs::path& path, std::string_view contents) {
  AtomicFile file(path);
  file.write(std::as_bytes(std::span(contents)));
  file.commit();
}

void append_to_file(const fs::path& path, std::string_view text) {
  const Descriptor file = file_calls::open(path, Purpose::Append);
  if (!file || !file_calls::write(file.number(), std::as_bytes(std::span(text)), std::nullopt))
    fail("write", path);
}

void check_room(const fs::path& path, const std::string& what) {
  // More than a block, so that the room left in the file's last one does not hide a full disk.
  const std::vector<std::byte> filler(size_t{128} << 10);
  const Descriptor file = file_calls::open(path, Purpose::Append);
  if (!file || !file_calls::write(file.number(), filler, std::nullopt))
    throw Error(ErrorKind::File, with_system_reason(what));
}

}  // namespace kiln
