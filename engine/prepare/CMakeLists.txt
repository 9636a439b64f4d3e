# Brings a scene onto a device, and makes again only the products whose inputs an edit changes.
kiln_library(engine_prepare . DEPENDS engine_image engine_shader engine_geometry engine_light
  engine_backend engine_schedule engine_subdivision engine_tables engine_voxels kernel_shading)
