"""The compatibility report on the command line: `blender --command kiln_report FILE`."""

import argparse
import sys
from pathlib import Path

import bpy

from .. import binding as kiln
from ..render import report

NAME = "kiln_report"
SAME, DIFFERENT, FAILED = 0, 1, 2
_handles: list[object] = []


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=f"blender --command {NAME}",
        description="Lists what Kiln would render differently from Cycles.",
        epilog=f"Exits with {SAME} for an empty report, {DIFFERENT} for any other, "
        f"and {FAILED} if there is none.",
    )
    parser.add_argument("file", nargs="?", help="a .blend file; by default the one that is open")
    parser.add_argument("--json", metavar="FILE", help="save the report; - prints it instead")
    parser.add_argument("--animation", action="store_true", help="check every frame")
    scenes = parser.add_mutually_exclusive_group()
    scenes.add_argument("--scene", metavar="NAME", help="by default the active one")
    scenes.add_argument("--all-scenes", action="store_true")
    return parser


def _scenes(options: argparse.Namespace) -> list[bpy.types.Scene]:
    if options.file:
        bpy.ops.wm.open_mainfile(filepath=str(Path(options.file).absolute()), load_ui=False)
    elif not bpy.data.filepath:  # The default cube's empty report would pass for the user's.
        raise RuntimeError("no .blend file is given")
    if options.all_scenes:
        return list(bpy.data.scenes)
    if options.scene and options.scene not in bpy.data.scenes:
        raise RuntimeError(f'there is no scene "{options.scene}"')
    return [bpy.data.scenes[options.scene] if options.scene else bpy.context.scene]


def _as_text(entries: list[report.Entry]) -> str:
    lines = []
    for entry in entries:
        names = "" if entry.difference.object else ", ".join(b.name for b in entry.objects)
        lines.append(entry.difference.message + (f" [on {names}]" if names else ""))
    return "\n".join([*lines, f"Differences from Cycles: {len(entries) or 'none'}\n"])


def run(arguments: list[str]) -> int:
    try:
        options = _parser().parse_args(arguments)
    except SystemExit as leaving:
        return FAILED if leaving.code else SAME
    try:
        entries = report.check(_scenes(options), options.animation)
        if options.json and options.json != "-":
            report.save(entries, Path(options.json))
    except (OSError, RuntimeError, kiln.KilnError) as error:
        print(f"{NAME}: {str(error).strip()}", file=sys.stderr)
        return FAILED
    print(report.as_json(entries) if options.json == "-" else _as_text(entries), end="", flush=True)
    return DIFFERENT if entries else SAME


def register() -> None:
    _handles.append(bpy.utils.register_cli_command(NAME, run))


def unregister() -> None:
    bpy.utils.unregister_cli_command(_handles.pop())
