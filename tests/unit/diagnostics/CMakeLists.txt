kiln_test(diagnostics_test . DEPENDS engine_diagnostics)
