"""For blender -P: makes the scene save what `kiln merge` needs, which is every pass as rendered."""

import bpy

render = bpy.context.scene.render
render.use_compositing = render.use_sequencer = render.use_placeholder = False
render.use_file_extension = render.use_overwrite = True
file = render.image_settings
if hasattr(file, "media_type"):
    file.media_type = "MULTI_LAYER_IMAGE"
file.file_format = "OPEN_EXR_MULTILAYER"
file.color_depth = "32"
file.exr_codec = "ZIP"
file.views_format = "MULTIVIEW"
