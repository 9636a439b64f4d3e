"""Writes race scenes with the size and habits of paid work.

    python-with-bpy make_production_scenes.py FOLDER [NAME ...]
    blender -b --factory-startup -P make_production_scenes.py -- FOLDER [NAME ...]

The names are scanned, assembly, scatter, village, lanterns, composite, cloudscape, beams and
cumulus, which takes Blender 4.5 or later. The variable SEED varies them, and SHARE (default 1)
shrinks them for a trial. The scenes of one run draw from one generator, so a scene also depends on
those that are made before it.
"""

import os
import sys
from pathlib import Path

import bpy
import numpy as np

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent))
from production.blocks import Order  # noqa: E402
from production.scenes import SCENES  # noqa: E402
from stage import reset  # noqa: E402


def main() -> None:
    arguments = sys.argv[sys.argv.index("--") + 1 if "--" in sys.argv else 1 :]
    if not arguments or not SCENES.keys() >= set(arguments[1:]):
        sys.exit(__doc__)
    folder, names = Path(arguments[0]).resolve(), arguments[1:] or SCENES
    rng = np.random.default_rng(int(os.environ.get("SEED", "1")))
    order = Order(rng, float(os.environ.get("SHARE", "1")), folder)
    folder.mkdir(parents=True, exist_ok=True)
    for name, build in SCENES.items():
        if name in names:
            build(reset(), order)
            bpy.ops.wm.save_as_mainfile(filepath=str(folder / f"{name}.blend"))


if __name__ == "__main__":
    main()
