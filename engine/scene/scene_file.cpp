#include "engine/scene/scene_file.h"

#include "engine/base/checksum.h"
#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/scene/edits.h"
#include "engine/scene/validate.h"

namespace kiln::scene {
namespace {

// Line endings in the signature show a transfer that treated the file as text.
constexpr std::array<char, 8> kSignature = {'K', 'I', 'L', 'N', '\r', '\n', '\x1a', '\n'};
constexpr uint64_t kVersion = 1;

struct Header {
  std::array<char, 8> signature{};
  uint64_t version = 0;
  uint64_t edit_bytes = 0;
  uint64_t checksum = 0;
};

uint64_t checksum(std::span<const Array<std::byte>> pieces) {
  Checksum sum;
  for (const Array<std::byte>& piece : pieces) sum.add(piece.span());
  return sum.value();
}

Array<std::byte> read_edits(const std::filesystem::path& path) {
  const auto refusal = [&](const std::string& why) {
    return Error(ErrorKind::File, path.string() + " " + why);
  };
  InputFile file(path);
  Header header;
  const size_t header_bytes = file.read(std::as_writable_bytes(std::span(&header, 1)));
  if (header_bytes == 0) throw refusal("is empty");
  if (header.signature != kSignature) {
    throw refusal(path.extension() == ".blend"
                      ? "is a Blender file; export a .kiln file from Blender with the add-on"
                      : "is not a .kiln file");
  }
  if (header_bytes < sizeof header) throw refusal("is cut off in its header");
  if (header.version != kVersion) {
    throw refusal("has format version " + std::to_string(header.version) +
                  ", which needs a newer Kiln");
  }
  if (file.size() < sizeof header) throw refusal("is not a regular file");
  const size_t size = file.size() - sizeof header;
  if (size < header.edit_bytes) {
    throw refusal("is cut off: " + std::to_string(header.edit_bytes - size) + " bytes are missing");
  }
  const std::shared_ptr<std::byte> block = scene_memory().allocate(size);
  Array<std::byte> edits({block.get(), file.read({block.get(), size})}, block);
  if (edits.size() != header.edit_bytes || checksum({&edits, 1}) != header.checksum) {
    throw refusal("is damaged: its checksum is wrong");
  }
  return edits;
}

}  // namespace

void save_scene(const Scene& scene, const std::filesystem::path& path) {
  Writer writer;
  write_edits(Scene(), scene, Defaults::Written, writer);
  const std::vector<Array<std::byte>> pieces = writer.finish();
  Header header{.signature = kSignature, .version = kVersion, .checksum = checksum(pieces)};
  for (const Array<std::byte>& piece : pieces) header.edit_bytes += piece.size();

  AtomicFile file(path);
  file.write(std::as_bytes(std::span(&header, 1)));
  for (const Array<std::byte>& piece : pieces) file.write(piece.span());
  file.commit();
}

Scene decode_scene(const Array<std::byte>& edits) {
  Reader reader(edits);
  Scene scene;
  apply_edits(reader, scene);
  if (!reader.at_end()) throw Error(ErrorKind::File, "it goes on after its last edit");
  return validated(std::move(scene));
}

Scene load_scene(const std::filesystem::path& path) {
  const Array<std::byte> edits = read_edits(path);
  try {
    return decode_scene(edits);
  } catch (const Error& error) {
    throw Error(ErrorKind::File, "Cannot load " + path.string() + ": " + error.what());
  }
}

}  // namespace kiln::scene
