# Asks NVIDIA's driver which GPUs there are, and so which architectures `native` means.
kiln_library(engine_gpus . DEPENDS engine_compiler)
