kiln_test(plugin_test . DEPENDS plugin_core)
