kiln_library(engine_device . DEPENDS engine_compiler)
