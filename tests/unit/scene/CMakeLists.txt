# Tests of a scene's validation and encoding.
kiln_test(scene_test . DEPENDS engine_scene)
target_compile_definitions(scene_test PRIVATE "TEST_FOLDER=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
