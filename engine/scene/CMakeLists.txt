# A scene's description: its items, their validation, and their encoding in files and messages.
kiln_library(engine_scene . DEPENDS engine_base)
