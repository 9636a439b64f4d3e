kiln_library(engine_compiler . DEPENDS engine_base kernel_data)
