kiln_test(statistical_tests . DEPENDS kernel_stages engine_light engine_tables engine_voxels)
