"""Writes the one-feature scenes for the running Blender (4.2 or later).

    blender -b -P make.py -- FOLDER [PREFIX ...]      or      python-with-bpy make.py FOLDER

A prefix, such as `core/` or `nodes/Tex`, limits it to the cases whose names start so.
"""

import importlib
import sys
from pathlib import Path

import bpy

sys.dont_write_bytecode = True
HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE))
import every_node  # noqa: E402
from stage import CASES, reset  # noqa: E402

for module in sorted(HERE.glob("*.py")):
    if not module.stem.startswith("make"):
        importlib.import_module(module.stem)

folder, *prefixes = sys.argv[sys.argv.index("--") + 1 if "--" in sys.argv else 1 :]
every_node.register()
for name, build in sorted(CASES.items()):
    if prefixes and not name.startswith(tuple(prefixes)):
        continue
    target = Path(folder).resolve() / f"{name}.blend"
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        build(reset())
    except (AttributeError, KeyError, TypeError, RuntimeError) as error:
        print(f"NOT BUILT in Blender {bpy.app.version_string}: {name}: {error!r}")
        continue
    target.unlink(missing_ok=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(target), compress=True)
