"""The shot's frames, for the scripts inside and outside Blender."""

FRAMES = 20
CUT_FRAME = 11  # The second camera's first.
