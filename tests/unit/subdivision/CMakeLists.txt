kiln_test(subdivision_tests . DEPENDS engine_subdivision)
