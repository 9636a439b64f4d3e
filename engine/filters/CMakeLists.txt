# What follows the denoiser on the host: the correction of its bias, and the filter over time.
kiln_library(engine_filters . DEPENDS engine_base kernel_base)
