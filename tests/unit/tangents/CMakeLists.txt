kiln_test(tangents_test . DEPENDS engine_geometry)
