find_package(nlohmann_json REQUIRED)
kiln_library(engine_shader . DEPENDS engine_scene kernel_nodes nlohmann_json::nlohmann_json)
