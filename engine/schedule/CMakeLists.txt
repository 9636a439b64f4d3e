# Renders a prepared scene: divides a frame into tiles, devices, batches and waves of kernels.
kiln_library(engine_schedule . DEPENDS engine_film engine_checkpoint engine_texture_cache)
