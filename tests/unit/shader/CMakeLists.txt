kiln_test(shader_tests . DEPENDS engine_shader kernel_shading)
