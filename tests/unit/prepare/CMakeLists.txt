kiln_test(prepare_tests . DEPENDS engine_prepare)
