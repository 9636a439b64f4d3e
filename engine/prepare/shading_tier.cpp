#include "engine/prepare/shading_tier.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/host.h"
#include "engine/shader/source.h"

namespace kiln {
namespace {

// About 90 seconds and 450 MB for the compiler.
constexpr size_t kMostGeneratedWords = 8000;

}  // namespace

bool ShadingTier::make(const Inputs& in, const std::stop_token& stop) const {
  const std::string mode = environment_variable("KILN_SHADING");
  if (!mode.empty() && mode != "auto" && mode != "generated" && mode != "interpreted") {
    throw Error(ErrorKind::InvalidArgument,
                "KILN_SHADING is \"" + mode + "\", but must be auto, generated or interpreted");
  }
  size_t words = 0;
  for (const shader::Shape& shape : in.topologies) words += shape.size();
  const bool generates = mode != "interpreted" && in.topologies.size() <= kernel::kKeysPerList &&
                         words <= kMostGeneratedWords;
  device.offer_programs(
      in.is_full ? kernel::Stage::shade_surface_full : kernel::Stage::shade_surface,
      generates ? shader::generate_source(in.topologies) : "");
  if (mode == "generated") device.wait_for_programs(stop);
  return generates;
}

}  // namespace kiln
