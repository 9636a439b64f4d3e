kiln_test(accel_tests . DEPENDS engine_accel engine_geometry kernel_trace kernel_sampling)
