# Steadies the denoised frames of an animation, on the host.
kiln_library(engine_temporal . DEPENDS engine_base kernel_base)
