kiln_test(base_test . DEPENDS engine_base)
