# Meshes, points, curves and volumes: shapes them, and turns them into primitives and instances.
kiln_library(engine_geometry . DEPENDS engine_scene kernel_data)
