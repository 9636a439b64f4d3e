kiln_test(nodes_test . DEPENDS engine_shader engine_tables kernel_shading)
target_compile_definitions(nodes_test PRIVATE
  KILN_CXX_COMPILER="${CMAKE_CXX_COMPILER}" KILN_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
