# The picture: its passes, their sums on a device, adaptive sampling and denoising.
find_package(nlohmann_json REQUIRED)
kiln_library(engine_film .
  DEPENDS engine_device engine_scene kernel_film nlohmann_json::nlohmann_json)
