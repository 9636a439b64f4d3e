kiln_test(base_test . DEPENDS engine_base)
target_compile_definitions(base_test PRIVATE "KILN_BUILD_FOLDER=\"${PROJECT_BINARY_DIR}\"")
add_dependencies(base_test puppet)
