# What the engine asks of any device: memory, streams of kernels, and a tracer.
kiln_library(engine_device . DEPENDS engine_base kernel_data)
