kiln_test(nodes_test . DEPENDS engine_shader engine_tables kernel_shading)
