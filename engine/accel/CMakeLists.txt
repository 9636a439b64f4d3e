# The software tracer's host side: builds and refits the trees that kernel/trace walks.
kiln_library(engine_accel . DEPENDS engine_device engine_geometry kernel_trace)
