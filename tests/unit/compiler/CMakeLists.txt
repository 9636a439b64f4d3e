kiln_test(compiler_test . DEPENDS engine_gpus)
target_compile_definitions(compiler_test PRIVATE "KILN_PRECOMPILE=\"$<TARGET_FILE:kiln_precompile>\"")
add_dependencies(compiler_test kiln_precompile)
