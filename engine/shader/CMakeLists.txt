# The shader compiler, which turns a node graph into bytecode or PTX. sky/ bakes skies.
find_package(nlohmann_json REQUIRED)
kiln_library(engine_shader_sky sky DEPENDS engine_base kernel_nodes)
kiln_library(engine_shader .
  DEPENDS engine_shader_sky engine_scene kernel_nodes nlohmann_json::nlohmann_json)
