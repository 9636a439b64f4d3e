#pragma once

// Checkpoints; see docs/file-format.md. Failures throw an Error of kind File that names the path.

#include <optional>

#include "engine/base/open_file.h"
#include "engine/checkpoint/fingerprint.h"

namespace kiln::checkpoint {

struct Description {
  Fingerprint scene;
  uint64_t pixel_bytes = 0;  // Of the film.
  uint32_t tile_size = 0;
};

struct TileState {
  uint64_t samples = 0;
  double seconds = 0;  // Of sampling, which count towards the time limit.
};

// Each tile has two slots, and a write replaces the older. So whenever and however a write ends,
// one of them is whole, and its cost does not grow with the frame.
class CheckpointFile {
 public:
  // Opens the file, or begins one. It refuses one of another scene or film, and leaves it as it is.
  CheckpointFile(const std::filesystem::path& path, const Description& description);

  // Whether a render of this scene could go on from the file now.
  static bool is_of(const std::filesystem::path& path, const Fingerprint& scene);

  // That of the render which began the file, whatever this one would have chosen.
  uint32_t tile_size() const { return tile_size_; }
  void set_tiles(uint64_t count, uint64_t largest_film_bytes);

  // Fills `film` from the tile's newest whole slot. Nothing when it has none.
  std::optional<TileState> load(uint64_t tile, std::span<std::byte> film);
  // Of the tile that was last loaded. It is on the disk when this returns.
  void save(const TileState& state, std::span<const std::byte> film);

  [[noreturn]] void refuse(const std::string& why) const;

 private:
  explicit CheckpointFile(const std::filesystem::path& path) : path_(path) {}
  std::optional<Description> read_description();
  uint64_t slot_offset(unsigned slot) const;

  std::filesystem::path path_;
  std::optional<OpenFile> file_;
  uint32_t tile_size_ = 0;
  uint64_t identity_ = 0;  // The description's checksum, which each slot's includes.
  uint64_t first_slot_ = 0;
  uint64_t slot_bytes_ = 0;
  uint64_t tile_count_ = 0;
  uint64_t tile_ = 0;
  unsigned spare_slot_ = 0;
};

}  // namespace kiln::checkpoint
