kiln_test(geometry_tests . DEPENDS engine_geometry engine_accel kernel_trace)
