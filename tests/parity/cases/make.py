"""Writes the one-feature scenes for the running Blender (4.2 or later).

    blender -b -P make.py -- FOLDER [PREFIX ...]      or      python-with-bpy make.py FOLDER

A prefix, such as `core/` or `nodes/Tex`, limits it to the cases whose names start so, and a file's
name, such as `media.py`, to those of that file.
"""

import importlib
import os
import sys
from pathlib import Path

import bpy

sys.dont_write_bytecode = True
HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE))
from stage import CASES, reset  # noqa: E402

folder, *chosen = sys.argv[sys.argv.index("--") + 1 if "--" in sys.argv else 1 :]
files = [HERE / name for name in chosen if name.endswith(".py")]
prefixes = [name for name in chosen if not name.endswith(".py")]
paths = files or [path for path in sorted(HERE.glob("*.py")) if not path.stem.startswith("make")]
modules = [importlib.import_module(path.stem) for path in paths]
if files:  # What they import has added its cases too.
    CASES.clear()
    for module in modules:
        importlib.reload(module)

Path(folder).mkdir(parents=True, exist_ok=True)
os.chdir(folder)  # The files that a case refers to lie beside it.
for name, build in sorted(CASES.items()):
    if prefixes and not name.startswith(tuple(prefixes)):
        continue
    target = Path(f"{name}.blend").resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        build(reset())
    except (AttributeError, KeyError, TypeError, RuntimeError) as error:
        print(f"NOT BUILT in Blender {bpy.app.version_string}: {name}: {error!r}")
        continue
    target.unlink(missing_ok=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(target), compress=True)
