#include "engine/shader/ies_file.h"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <string>

#include "engine/base/error.h"

namespace kiln::shader {
namespace {

enum class Photometry { C = 1, B = 2, A = 3 };

[[noreturn]] void refuse(const std::string& cause) { throw Error(ErrorKind::File, cause); }

class Numbers {
 public:
  explicit Numbers(std::string text) {
    std::ranges::replace(text, ',', ' ');
    stream_.str(text);
    stream_.imbue(std::locale::classic());
  }

  float next() {
    double value = 0;
    if (!(stream_ >> value) || std::abs(value) > 1e30) refuse("a number is missing or malformed");
    return static_cast<float>(value);
  }

  size_t next_count() {
    const float count = next();
    if (count < 0 || count > 1e6f) refuse("a count of angles is out of range");
    return static_cast<size_t>(count);
  }

  std::vector<float> next(size_t count, float factor = 1) {
    std::vector<float> values;
    while (values.size() < count) values.push_back(next() * factor);
    return values;
  }

 private:
  std::istringstream stream_;
};

bool is_near(float a, float b) { return std::abs(a - b) < 1e-4f; }

void shift(std::vector<float>& angles, float by) {
  for (float& angle : angles) angle += by;
}

void transpose(IesProfile& profile) {
  std::vector<std::vector<float>> turned(profile.tilts.size());
  for (const std::vector<float>& column : profile.intensities) {
    for (size_t i = 0; i < column.size(); ++i) turned[i].push_back(column[i]);
  }
  profile.intensities = turned;
  std::swap(profile.bearings, profile.tilts);
}

void negate_bearings(IesProfile& profile) {
  for (float& angle : profile.bearings) angle = -angle;
  std::ranges::reverse(profile.bearings);
  std::ranges::reverse(profile.intensities);
}

// Continues the bearings by their mirror image, if they end at `mirror`.
void unfold(IesProfile& profile, float mirror) {
  if (!is_near(profile.bearings.back(), mirror)) return;
  for (size_t i = profile.bearings.size() - 1; i-- > 0;) {
    profile.bearings.push_back(2 * mirror - profile.bearings[i]);
    profile.intensities.push_back(profile.intensities[i]);
  }
}

void unfold_type_c(IesProfile& profile) {
  std::vector<float>& bearings = profile.bearings;
  if (bearings.size() == 1) bearings = {0};
  if (is_near(bearings.front(), 90)) shift(bearings, -90);
  unfold(profile, 90);
  unfold(profile, 180);
  // Many files leave out 360, which repeats 0.
  const float gap = 360 - bearings.back();
  if (bearings.size() == 1 ||
      (is_near(bearings.front(), 0) && !is_near(gap, 0) &&
       (is_near(gap, bearings[1]) || is_near(gap, bearings.back() - bearings.end()[-2])))) {
    bearings.push_back(360);
    profile.intensities.push_back(profile.intensities.front());
  }
}

// Types A and B measure from the middle of the beam. Angles that start there are symmetric.
void unfold_around_beam(IesProfile& profile) {
  negate_bearings(profile);
  unfold(profile, 0);
}

void unfold_type_b(IesProfile& profile) {
  for (int axis = 0; axis < 2; ++axis) {
    unfold_around_beam(profile);
    negate_bearings(profile);
    shift(profile.bearings, 90);
    if (axis == 0) transpose(profile);
  }
}

}  // namespace

IesProfile read_ies(std::string_view text) {
  const size_t tilt = text.find("\nTILT=");
  if (tilt == std::string_view::npos) refuse("it has no TILT line");
  Numbers numbers(std::string(text.substr(std::min(text.find('\n', tilt + 1), text.size()))));
  if (text.substr(tilt).starts_with("\nTILT=INCLUDE")) {
    numbers.next();
    numbers.next(2 * numbers.next_count());
  }

  numbers.next(2);  // Lamps and lumens.
  const float multiplier = numbers.next();
  const size_t tilt_count = numbers.next_count();
  const size_t bearing_count = numbers.next_count();
  const auto photometry = static_cast<Photometry>(numbers.next_count());
  numbers.next(4);  // The unit and the size of the opening.
  const std::vector<float> ballast = numbers.next(3);
  if (tilt_count == 0 || bearing_count == 0) refuse("it has no angles");

  constexpr float kCyclesUnitsPerCandela = 0.0706650768f;
  const float factor = multiplier * ballast[0] * ballast[1] * kCyclesUnitsPerCandela;
  IesProfile profile;
  profile.tilts = numbers.next(tilt_count);
  profile.bearings = numbers.next(bearing_count);
  for (size_t i = 0; i < bearing_count; ++i)
    profile.intensities.push_back(numbers.next(tilt_count, factor));

  if (photometry == Photometry::C) {
    unfold_type_c(profile);
  } else if (photometry == Photometry::B) {
    unfold_type_b(profile);
  } else if (photometry == Photometry::A) {
    unfold_around_beam(profile);
    shift(profile.bearings, 180);
    shift(profile.tilts, 90);
  } else {
    refuse("its photometric type is unknown");
  }
  for (const std::vector<float>* angles : {&profile.bearings, &profile.tilts}) {
    if (angles->size() < 2 || !std::ranges::is_sorted(*angles)) refuse("its angles do not ascend");
  }
  return profile;
}

}  // namespace kiln::shader
