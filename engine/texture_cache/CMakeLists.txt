# Keeps the tiles of mipmapped images that programs ask for on a device, within a budget.
kiln_library(engine_texture_cache . DEPENDS engine_device engine_image)
