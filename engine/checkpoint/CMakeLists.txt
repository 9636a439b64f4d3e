# Files from which a render resumes, and the hashes that tie each to its scene.
find_package(nlohmann_json 3.9 REQUIRED)

kiln_library(engine_checkpoint . DEPENDS engine_geometry)
target_link_libraries(engine_checkpoint PRIVATE nlohmann_json::nlohmann_json)
