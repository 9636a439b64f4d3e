"""Writes a race scene with 16 GB of texels in UDIM tiles, and their .tx files.

    python-with-bpy make_large_textures.py FOLDER

To spare the disk, its 256 tiles of 4,096 texels squared are hard links to one picture.
"""

import sys
from pathlib import Path

import bpy
import numpy as np

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent))
from stage import aim, assign, ball, finish, floor, lamp, material, node, reset, sky  # noqa: E402

SIDE, ROW = 4096, 16


def write_tiles(folder: Path) -> Path:
    import _cycles

    random, first = np.random.default_rng(1), folder / "tile.1001.png"
    octaves = (
        random.random((n, n, 4), np.float32).repeat(SIDE // n, 0).repeat(SIDE // n, 1)
        for n in (8, 64, 512, SIDE)
    )
    image = assign(bpy.data.images.new("Tile", SIDE, SIDE), file_format="PNG")
    image.pixels.foreach_set((sum(octaves) / 4).ravel())
    image.save(filepath=str(first))
    made = Path(_cycles.maketx(str(first), colorspace="sRGB", alpha_type="straight", cache_dir=""))
    for number in range(1002, 1001 + ROW * ROW):
        for file in (first, made):
            file.with_name(file.name.replace("1001", str(number), 1)).hardlink_to(file)
    return first


def main() -> None:
    folder = Path(sys.argv[-1]).resolve()
    folder.mkdir(parents=True)
    scene = reset()
    image = assign(bpy.data.images.load(str(write_tiles(folder))), source="TILED")
    image.reload()
    assert len(image.tiles) == ROW * ROW
    look = material()
    finish(
        look,
        "BsdfPrincipled",
        {"Base Color": node(look, "TexImage", image=image), "Roughness": 0.3},
    )
    for index in range(ROW * ROW):
        uvs = ball(look, location=(index % ROW * 2.2, index // ROW * 2.2, 1)).data.uv_layers[0].uv
        values = np.empty((len(uvs), 2), np.float32)
        uvs.foreach_get("vector", values.ravel())
        uvs.foreach_set("vector", (values * 0.998 + 0.001 + (index % 10, index // 10)).ravel())
    floor().scale = (100,) * 3
    lamp("SUN", 3)
    sky(scene, (0.4, 0.5, 0.7, 1))
    aim(assign(scene.camera, location=(-3, -4, 5)), (10, 10, 0))
    assign(scene.render, resolution_x=1920, resolution_y=1080)
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "udims.blend"))


main()
