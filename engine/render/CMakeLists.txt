find_package(nlohmann_json REQUIRED)

kiln_library(engine_render . DEPENDS engine_image engine_shader engine_geometry engine_accel
  engine_light engine_device engine_film engine_tables engine_checkpoint engine_voxels kernel_shading
  nlohmann_json::nlohmann_json)
