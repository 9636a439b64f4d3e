kiln_library(engine_accel . DEPENDS engine_base kernel_data)
