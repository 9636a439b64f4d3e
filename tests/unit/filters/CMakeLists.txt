kiln_test(filters_test . DEPENDS engine_filters)
