"""Each panoramic camera, in a room whose walls also show the Window coordinates."""

from collections.abc import Callable
from functools import partial

import bpy

from stage import CASES, assign, finish, material, matte, monkey, node, shape, studio

LENSES = {
    "EQUIRECTANGULAR": {"longitude_min": -2.0, "latitude_max": 1.0, "shift_x": 0.1},
    "EQUIANGULAR_CUBEMAP_FACE": {"shift_y": -0.1},
    "MIRRORBALL": {},
    "FISHEYE_EQUIDISTANT": {"fisheye_fov": 4.0},
    "FISHEYE_EQUISOLID": {"fisheye_lens": 12, "fisheye_fov": 2.8},
    "FISHEYE_LENS_POLYNOMIAL": {"sensor_fit": "VERTICAL", "fisheye_polynomial_k1": -0.07},
    "CENTRAL_CYLINDRICAL": {
        "central_cylindrical_range_u_max": 2,
        "central_cylindrical_radius": 0.7,
    },
}


def panorama(kind: str, scene: bpy.types.Scene) -> None:
    studio(scene)
    monkey(matte(0.8, 0.2, 0.1), location=(0.3, -3.7, 2))
    look = material()
    window = node(look, "TexCoord").outputs["Window"]
    finish(look, "Emission", {"Color": node(look, "TexChecker", {"Vector": window, "Scale": 9})})
    for location in ((3, -5, 2), (-2, -7, 3.5)):
        shape("cube", look, location=location)
    scene.render.resolution_y = 96
    camera = assign(scene.camera.data, type="PANO", panorama_type=kind, **LENSES[kind])
    assign(camera.dof, use_dof=True, aperture_fstop=0.3, focus_distance=3, aperture_ratio=2)


def camera_space(kind: str, scene: bpy.types.Scene) -> None:
    def turned(source: str, target: str) -> Callable:
        spaces = {"convert_from": source, "convert_to": target}
        return lambda look: node(look, "VectorTransform", {0: (0.2, 0.5, -0.8)}, **spaces)

    sources = [
        lambda look: node(look, "TexCoord").outputs["Camera"],
        lambda look: node(look, "CameraData"),
        lambda look: node(look, "CameraData").outputs["View Z Depth"],
        turned("WORLD", "CAMERA"),
        turned("CAMERA", "WORLD"),
    ]
    for index, source in enumerate(sources):
        look = material()
        lifted = node(
            look,
            "VectorMath",
            {0: source(look), 1: (0.1,) * 3, 2: (0.5,) * 3},
            operation="MULTIPLY_ADD",
        )
        finish(look, "Emission", {"Color": lifted}).cycles.emission_sampling = "NONE"
        shape("cube", look, location=(2 * index - 4, -3, 2), scale=(1, 0.1, 3))
    scene.render.resolution_y = 48
    assign(scene.camera.data, type="PANO", panorama_type=kind)


for name in ("EQUIRECTANGULAR", "MIRRORBALL"):
    CASES[f"scene/camera_space_of_{name.lower()}"] = partial(camera_space, name)
for name in LENSES:
    if name in bpy.types.Camera.bl_rna.properties["panorama_type"].enum_items:
        CASES[f"scene/panorama_{name.lower()}"] = partial(panorama, name)
