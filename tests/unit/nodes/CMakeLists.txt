kiln_test(nodes_test . DEPENDS engine_shader kernel_shading)
