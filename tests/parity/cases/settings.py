"""One scene for each setting of cameras, lights, the Principled BSDF and light paths."""

from bpy.types import Scene

from props import trio, variations
from stage import assign, ball, floor, grid, lamp, matte, monkey, shape, sky, surface


def with_camera(scene: Scene, values: dict) -> None:
    trio(scene)
    scene.render.resolution_y = 96
    assign(scene.camera.data, **values)


def with_light(scene: Scene, values: dict) -> None:
    floor()
    monkey(surface("BsdfPrincipled", {"Roughness": 0.3}))
    lamp(color=(1, 0.8, 0.6), **values)


def with_principled(scene: Scene, values: dict) -> None:
    for roughness, centre in zip((0.0, 0.25, 0.55, 1.0), grid(scene, 4), strict=False):
        inputs = {"Base Color": (0.8, 0.35, 0.2, 1), "Roughness": roughness} | values
        ball(surface("BsdfPrincipled", inputs), location=centre, scale=(0.9,) * 3)
    floor()
    sky(scene, (0.3, 0.35, 0.4, 1))
    lamp("AREA", 300, size=3.0)


def with_settings(scene: Scene, values: dict) -> None:
    """A closed, bright room with glass and a mirror, where path limits show."""
    shape("cube", matte(0.8, 0.75, 0.7), location=(0, -1, 2.5), scale=(2.5, 5, 2.5))
    ball(surface("BsdfGlass", {"Roughness": 0.2}), location=(-0.9, -0.5, 0.8), scale=(0.8,) * 3)
    ball(
        surface("BsdfPrincipled", {"Metallic": 1, "Roughness": 0.2}),
        location=(1, 1, 0.8),
        scale=(0.8,) * 3,
    )
    lamp("AREA", 120, location=(0, 0, 4.5), size=2.0)
    assign(scene.cycles, **values)


variations(
    "core",
    "camera",
    with_camera,
    {
        "perspective": {"lens": 28},
        "orthographic": {"type": "ORTHO", "ortho_scale": 5},
        "shift_vertical_fit": {"shift_x": 0.15, "shift_y": -0.1, "sensor_fit": "VERTICAL"},
        "clipping": {"clip_start": 4.7, "clip_end": 8},
    },
)


variations(
    "scene",
    "camera",
    with_camera,
    {
        "equirectangular": {"type": "PANO", "panorama_type": "EQUIRECTANGULAR"},
        "fisheye": {"type": "PANO", "panorama_type": "FISHEYE_EQUISOLID"},
    },
)


variations(
    "core",
    "light",
    with_light,
    {
        "point": {"kind": "POINT", "energy": 600, "shadow_soft_size": 0},
        "sphere": {"kind": "POINT", "energy": 600, "shadow_soft_size": 1.0},
        "sphere_hard_falloff": {
            "kind": "POINT",
            "energy": 600,
            "shadow_soft_size": 1.0,
            "use_soft_falloff": False,
        },
        "sun": {"kind": "SUN", "energy": 3, "angle": 0.2},
        "spot": {
            "kind": "SPOT",
            "energy": 900,
            "spot_size": 0.8,
            "spot_blend": 0.4,
            "shadow_soft_size": 0.1,
        },
        "rectangle": {
            "kind": "AREA",
            "energy": 200,
            "shape": "RECTANGLE",
            "size": 3,
            "size_y": 0.3,
        },
        "ellipse_spread": {
            "kind": "AREA",
            "energy": 80,
            "shape": "ELLIPSE",
            "size": 2,
            "size_y": 1,
            "spread": 0.9,
        },
    },
)


variations(
    "core",
    "principled",
    with_principled,
    {
        "plastic": {},
        "metal": {"Metallic": 1},
        "glass": {"Transmission Weight": 1, "IOR": 1.5},
        "coat": {"Coat Weight": 1, "Coat Tint": (0.6, 0.9, 0.7, 1), "Coat Roughness": 0.1},
        "sheen": {"Sheen Weight": 1, "Sheen Roughness": 0.4},
        "specular_tint": {"Specular IOR Level": 1, "Specular Tint": (0.2, 0.4, 1, 1)},
        "alpha_emission": {
            "Alpha": 0.5,
            "Emission Color": (0.1, 0.6, 1, 1),
            "Emission Strength": 1,
        },
    },
)


variations(
    "nodes",
    "principled",
    with_principled,
    {
        "anisotropic": {"Metallic": 1, "Anisotropic": 0.8, "Anisotropic Rotation": 0.15},
        "thin_film": {
            "Base Color": (0.02, 0.02, 0.02, 1),
            "Thin Film Thickness": 400,
            "Thin Film IOR": 2.2,
        },
    },
)


variations(
    "subsurface",
    "principled",
    with_principled,
    {
        "skin": {"Subsurface Weight": 1, "Subsurface Scale": 0.5},
    },
)


variations(
    "core",
    "room",
    with_settings,
    {
        "default": {},
        "direct_only": {"max_bounces": 0},
        "bounce_limits": {"diffuse_bounces": 1, "glossy_bounces": 1, "transmission_bounces": 1},
        "no_caustics": {"caustics_reflective": False, "caustics_refractive": False},
        "exposure_wide_filter": {"film_exposure": 0.5, "filter_width": 5},
    },
)
