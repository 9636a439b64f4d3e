kiln_test(render_tests . DEPENDS engine_session)
