# The tools behind `kiln doctor` and `kiln kernels`. No render needs them.
find_package(nlohmann_json 3.9 REQUIRED)
kiln_library(engine_diagnostics . DEPENDS engine_gpus)
target_link_libraries(engine_diagnostics PRIVATE nlohmann_json::nlohmann_json)
