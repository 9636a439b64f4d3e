kiln_test(compiler_test . DEPENDS engine_gpus engine_shader)
target_compile_definitions(compiler_test PRIVATE
  "KILN_PRECOMPILE=\"$<TARGET_FILE:kiln_precompile>\""
  "KILN_SHIPPED_KERNELS=\"${PROJECT_BINARY_DIR}/lib/kiln/kernels\"")
add_dependencies(compiler_test kiln_precompile)
