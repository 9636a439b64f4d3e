kiln_test(accel_tests . DEPENDS engine_accel engine_backend kernel_trace kernel_sampling)
