#pragma once

#include <span>
#include <vector>

#include "engine/schedule/frame_device.h"
#include "engine/schedule/row_balance.h"

namespace kiln {

// The tile that is being sampled, by one device or several. Each has room for the whole tile and
// owns a band of its rows. Only rows that change owner are copied, and the quarters that samples
// spill into. So a pixel's sums are in one place, and the picture does not depend on how the rows
// were shared.
class SharedTile {
 public:
  struct Totals {
    uint64_t paths = 0;
    uint32_t faults = 0;
    std::vector<uint64_t> device_rows;
  };

  // The devices hold the same scene, and their wavefronts are prepared.
  explicit SharedTile(std::span<FrameDevice* const> devices);

  // `saved` is what read() gave for this tile, or empty.
  void begin(const scene::Rect& rect, std::span<const std::byte> saved);

  // `poll` is called on this thread now and then, with the share of the work that has been started.
  void sample(uint32_t first, uint32_t count, const std::function<void(double)>& poll,
              const std::stop_token& stop);
  bool steer(const kernel::Steering& steering, const FilmBuffer::Denoise& denoise);
  // The next resolve() delivers the result.
  void denoise_quarters(const kernel::Quarters& quarters,
                        const FilmBuffer::DenoiseQuarters& denoise);
  uint32_t mean_samples(uint32_t samples);
  void check_convergence(const kernel::ConvergenceCheck& check);
  bool has_noisy_pixels();

  std::vector<PassPixels> resolve(uint32_t samples, double seconds);  // Valid until the next call.
  void read(std::span<std::byte> state);

  const Totals& totals() const { return totals_; }

 private:
  struct Rows {
    uint32_t first = 0;
    uint32_t end = 0;
    bool empty() const { return first >= end; }
  };

  struct Share {
    FrameDevice* owner;
    kernel::Launch launch;
    Rows rows = {};
    kernel::Batch batch = {};
    Stream& stream() const { return owner->wavefront.first_stream(); }
  };

  // One row of one layer of the quarters, on a device beside it and on the one that owns it.
  struct Spill {
    const Share &from, &to;
    kernel::float4 *source, *target;
  };

  void each_spill(const std::function<void(const Spill&)>& visit) const;
  void hand_over(const Spill& spill) const;
  void deal_rows();
  Share& gathered();
  void fetch(const Share& to, Rows rows);
  uint32_t trace(const Share& share, const std::function<void(double)>& poll,
                 const std::stop_token& stop) const;

  const PassPlan& plan_;
  std::vector<Share> shares_;
  RowBalance balance_;
  std::vector<uint32_t> edges_;  // In blocks of rows.
  scene::Rect rect_;
  bool is_dealt_ = false;  // The shares' rows and batches are those for the next samples.
  std::vector<std::byte> in_transit_;
  Totals totals_;
};

}  // namespace kiln
