#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace kiln {

// Splits rows among devices so that all finish together, going by how long the last split took.
class RowBalance {
 public:
  explicit RowBalance(size_t devices) : shares_(devices, 1 / double(devices)) {}

  // Device i gets the rows from edge i up to edge i + 1, which may be none.
  std::vector<uint32_t> split(uint32_t rows) const;
  void learn(std::span<const uint32_t> edges, std::span<const double> seconds);

 private:
  std::vector<double> shares_;
  double step_ = 1;  // How much of the way to equal times is taken at once.
  std::optional<size_t> slowest_;
};

}  // namespace kiln
