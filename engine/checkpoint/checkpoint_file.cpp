#include "engine/checkpoint/checkpoint_file.h"

#include <algorithm>
#include <cmath>

#include "engine/base/checksum.h"
#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/paths.h"
#include "engine/scene/encoding.h"
#include "engine/scene/limits.h"

namespace kiln::scene {

KILN_RECORD(checkpoint::Part) {
  KILN_FIELD(name);
  KILN_FIELD(hash);
}

KILN_RECORD(checkpoint::Description) {
  KILN_FIELD(scene);
  KILN_FIELD(pixel_bytes);
  KILN_FIELD(tile_size);
}

}  // namespace kiln::scene

namespace kiln::checkpoint {
namespace {

constexpr std::array<char, 8> kSignature = {'K', 'I', 'L', 'N', 'C', 'K', '\r', '\n'};
// It must also rise when a release lays its film out differently, or draws other samples.
constexpr uint64_t kVersion = 1;
// No two slots share a block of the disk, which a power failure can tear.
constexpr uint64_t kBlockBytes = 4096;

struct Header {
  std::array<char, 8> signature{};
  uint64_t version = 0;
  uint64_t description_bytes = 0;
  uint64_t checksum = 0;
};

struct SlotHeader {
  TileState state;
  uint64_t checksum = 0;
};

auto bytes_of(const auto& value) { return std::as_bytes(std::span(&value, 1)); }
auto writable_bytes_of(auto& value) { return std::as_writable_bytes(std::span(&value, 1)); }

uint64_t whole_blocks(uint64_t bytes) {
  return (bytes + kBlockBytes - 1) / kBlockBytes * kBlockBytes;
}

uint64_t slot_checksum(uint64_t identity, uint64_t tile, const TileState& state,
                       std::span<const std::byte> film) {
  return Checksum().add(identity).add(tile).add(bytes_of(state)).add(film).value();
}

void begin_file(const std::filesystem::path& path, const Description& description) {
  scene::Writer writer;
  writer.value(description);
  std::vector<std::byte> bytes;
  for (const Array<std::byte>& piece : writer.finish())
    bytes.insert(bytes.end(), piece.begin(), piece.end());
  const Header header = {.signature = kSignature,
                         .version = kVersion,
                         .description_bytes = bytes.size(),
                         .checksum = Checksum().add(bytes).value()};
  AtomicFile file(path);
  file.write(bytes_of(header));
  file.write(bytes);
  file.commit();
}

}  // namespace

CheckpointFile::CheckpointFile(const std::filesystem::path& path, const Description& description)
    : path_(path) {
  std::optional<Description> stored = read_description();
  if (!stored) {
    begin_file(path, description);
    stored = read_description();
  }
  if (!stored) refuse("cannot be read back");
  const std::string advice = ". Delete it to start again, or choose another file";
  if (const std::string why = first_difference(stored->scene, description.scene); !why.empty())
    refuse("is of another scene: " + why + advice);
  if (stored->pixel_bytes != description.pixel_bytes)
    refuse("has other passes, as when denoising was turned on or off" + advice);
  tile_size_ = stored->tile_size;
}

bool CheckpointFile::is_of(const std::filesystem::path& path, const Fingerprint& scene) try {
  const std::optional<Description> stored = CheckpointFile(path).read_description();
  return stored && first_difference(stored->scene, scene).empty();
} catch (const Error& error) {
  if (error.kind() != ErrorKind::File) throw;
  return false;
}

// Nothing when there is no file, or so little of one that it holds no samples.
std::optional<Description> CheckpointFile::read_description() {
  const std::optional<FileStatus> status = status_of(path_);
  if (!status) return std::nullopt;
  if (status->kind != FileStatus::Kind::File) refuse("is not a regular file");
  if (!file_.emplace(path_).claim()) refuse("is in use by another render");

  const uint64_t size = file_->size();
  Header header = {.signature = kSignature, .version = kVersion};
  const bool has_header = file_->read(0, writable_bytes_of(header));
  if (header.signature != kSignature) refuse("is some other kind of file");
  if (header.version != kVersion) {
    refuse("has format version " + std::to_string(header.version) + ", and this Kiln reads " +
           std::to_string(kVersion));
  }
  if (!has_header || header.description_bytes > size - sizeof header) return std::nullopt;
  std::vector<std::byte> bytes(header.description_bytes);
  if (!file_->read(sizeof header, bytes) || Checksum().add(bytes).value() != header.checksum)
    refuse("is damaged: its checksum is wrong");
  identity_ = header.checksum;
  first_slot_ = whole_blocks(sizeof header + bytes.size());

  Description description;
  try {
    scene::Reader(std::move(bytes)).value(description);
  } catch (const Error& error) {
    refuse(std::string("cannot be read: ") + error.what());
  }
  if (description.tile_size < scene::kSmallestTile || description.tile_size > scene::kLargestTile)
    refuse("is damaged: its tile size is " + std::to_string(description.tile_size));
  return description;
}

void CheckpointFile::set_tiles(uint64_t count, uint64_t largest_film_bytes) {
  tile_count_ = count;
  slot_bytes_ = whole_blocks(sizeof(SlotHeader) + largest_film_bytes);
}

uint64_t CheckpointFile::slot_offset(unsigned slot) const {
  return first_slot_ + (slot * tile_count_ + tile_) * slot_bytes_;
}

std::optional<TileState> CheckpointFile::load(uint64_t tile, std::span<std::byte> film) {
  tile_ = tile;
  spare_slot_ = 0;
  std::array<SlotHeader, 2> headers;
  for (const unsigned slot : {0U, 1U}) {
    if (!file_->read(slot_offset(slot), writable_bytes_of(headers[slot]))) headers[slot] = {};
  }
  const unsigned newer = headers[1].state.samples > headers[0].state.samples ? 1 : 0;
  for (const unsigned slot : {newer, 1 - newer}) {
    const auto& [state, checksum] = headers[slot];
    if (state.samples == 0 || state.samples > scene::kMaxSamples) continue;
    if (!std::isfinite(state.seconds) || state.seconds < 0) continue;
    if (!file_->read(slot_offset(slot) + sizeof(SlotHeader), film)) continue;
    if (checksum != slot_checksum(identity_, tile, state, film)) continue;
    spare_slot_ = 1 - slot;
    return state;
  }
  return std::nullopt;
}

void CheckpointFile::save(const TileState& state, std::span<const std::byte> film) {
  const SlotHeader header = {.state = state,
                             .checksum = slot_checksum(identity_, tile_, state, film)};
  file_->write(slot_offset(spare_slot_) + sizeof header, film);
  file_->write(slot_offset(spare_slot_), bytes_of(header));
  file_->sync();
  spare_slot_ = 1 - spare_slot_;
}

void CheckpointFile::refuse(const std::string& why) const {
  throw Error(ErrorKind::File, "The checkpoint " + path_.string() + " " + why);
}

}  // namespace kiln::checkpoint
