"""Renders one picture with Kiln, through the packaged extension, in a profile of its own.

    blender -b --factory-startup --python-exit-code 1 -P render_picture.py -- ZIP PNG [BLEND]
    python-with-bpy render_picture.py ZIP PNG [BLEND]

Without BLEND it renders the demo scene. The user's Blender profile is left as it was.
"""

import argparse
import runpy
import sys
import tempfile
import zipfile
from pathlib import Path

import bpy

DEMO_SCENE = Path(__file__).resolve().parents[1] / "tests/parity/demo_scene.py"
REPOSITORY = "kiln_build"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="render_picture.py", description=__doc__)
    parser.add_argument("addon", type=Path, help="the extension's zip")
    parser.add_argument("picture", type=Path, help="the PNG to write")
    parser.add_argument("blend", type=Path, nargs="?", help="default: the demo scene")
    parser.add_argument("--samples", type=int, help="default: the scene's")
    parser.add_argument("--percent", type=int, help="of the resolution; default: the scene's")
    args = parser.parse_args(sys.argv[sys.argv.index("--") + 1 if "--" in sys.argv else 1 :])
    for path in (args.addon, args.blend):
        if path and not path.is_file():
            parser.error(f"there is no file {path}")
    return args


def enable_extension(addon: Path, folder: str) -> None:
    with zipfile.ZipFile(addon) as archive:
        archive.extractall(Path(folder) / "kiln")
    preferences = bpy.context.preferences
    preferences.use_preferences_save = False
    preferences.extensions.repos.new(name=REPOSITORY, module=REPOSITORY, custom_directory=folder)
    bpy.ops.preferences.addon_enable(module=f"bl_ext.{REPOSITORY}.kiln")


def render(args: argparse.Namespace) -> None:
    scene = bpy.context.scene
    scene.render.engine = "KILN"
    scene.cycles.samples = args.samples or scene.cycles.samples
    scene.render.resolution_percentage = args.percent or scene.render.resolution_percentage
    if hasattr(scene.render.image_settings, "media_type"):
        scene.render.image_settings.media_type = "IMAGE"
    scene.render.image_settings.file_format = "PNG"
    if not bpy.app.binary_path:  # The bpy module logs no progress.
        bpy.app.handlers.render_stats.append(lambda text, *_: print(text.strip(), flush=True))
    bpy.ops.render.render()
    bpy.data.images["Render Result"].save_render(str(args.picture.resolve()), scene=scene)
    print(f"Wrote {args.picture}")


def main() -> None:
    args = parse_arguments()
    args.picture.unlink(missing_ok=True)  # A failure must not leave the last picture in place.
    if args.blend:
        bpy.ops.wm.open_mainfile(filepath=str(args.blend.resolve()), load_ui=False)
    else:
        runpy.run_path(str(DEMO_SCENE))["build"]()
    with tempfile.TemporaryDirectory() as folder:
        enable_extension(args.addon, folder)
        render(args)


if __name__ == "__main__":
    main()
