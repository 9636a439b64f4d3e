"""Generate the benchmark scenes from fixed seeds. Written for Blender 4.2 to 5.x.

    blender -b --factory-startup --python-exit-code 1 -P make_race_scenes.py -- DIR [NAME ...]

The names are interior, forest, procedural, hair, volume and subsurface.
"""

import os
import random
import sys

import bpy

sys.dont_write_bytecode = True
sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))
from race import forest, hair, interior, procedural, subsurface, volume  # noqa: E402

SCENES = {
    "interior": (interior.build, 1),
    "forest": (forest.build, 2),
    "procedural": (procedural.build, 3),
    "hair": (hair.build, 4),
    "volume": (volume.build, 5),
    "subsurface": (subsurface.build, 6),
}


def main() -> None:
    arguments = sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []
    if not arguments or not SCENES.keys() >= set(arguments[1:]):
        sys.exit(__doc__)
    folder = os.path.abspath(arguments[0])
    os.makedirs(folder, exist_ok=True)
    for name in arguments[1:] or SCENES:
        build, seed = SCENES[name]
        build(random.Random(seed))
        bpy.ops.wm.save_as_mainfile(filepath=os.path.join(folder, name + ".blend"))
        triangles = sum(len(mesh.loops) - 2 * len(mesh.polygons) for mesh in bpy.data.meshes)
        print(f"{name}: {triangles} unique triangles, {len(bpy.data.lights)} lights")


if __name__ == "__main__":
    main()
