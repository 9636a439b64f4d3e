kiln_test(temporal_test . DEPENDS engine_temporal)
