"""Where the engine or the bindings differ from what the rules would make of kiln.h.

Files, checkpoints and Python programs depend on these names and orders. A new member or enumeration
needs no entry. Keys are the prefix of an enumeration, a struct, or a struct and its member.
"""

from codegen.model import Header, HeaderError

ENGINE_ENUMERATIONS = {
    "KILN_RAY_": "Visibility",
    "KILN_ROLE_": "AttributeRole",
    "KILN_ALPHA_": "AlphaMode",
    "KILN_EMISSION_": "EmissionSampling",
    "KILN_DISPLACEMENT_": "DisplacementMethod",
    "KILN_LIGHT_": "LightType",
    "KILN_FILTER_": "PixelFilter",
    "KILN_BAKE_": "BakeType",
}
ENGINE_CONSTANTS = {
    "KILN_RAY_ALL": "kAllRays",
    "KILN_DISPLACEMENT_TRUE": "Displacement",
    "KILN_CONTRIBUTION_DIFFUSE": "kDiffuseLobes",
    "KILN_CONTRIBUTION_GLOSSY": "kGlossyLobes",
    "KILN_CONTRIBUTION_TRANSMISSION": "kTransmissionLobes",
    "KILN_CONTRIBUTION_ALL": "kAllContributions",
}
# No host can pass these.
ENGINE_OWN_CONSTANTS = {"KILN_DOMAIN_": ["Voxel"]}
# The image module knows no scene, so this record is in engine/base, under another name.
ENGINE_IMAGE = "kiln_image"
# The fields that stand for a member, as type, name and range. plugin/src/api/items.cpp fills them.
ENGINE_FIELDS: dict[str, list[tuple[str, str, str]]] = {
    "kiln_mesh.face_count": [("uint32_t", "face_count", "0, kMaxMeshElements")],
    "kiln_mesh.face_starts": [],
    "kiln_image.pixel_format": [],
    "kiln_image.pixels": [("Array<uint8_t>", "bytes", ""), ("Array<float>", "floats", "")],
}
# Each comes just before the other member. A checkpoint's hashes depend on the order.
ENGINE_ORDER = {
    "kiln_mesh.face_count": "kiln_mesh.triangle_faces",
    "kiln_image.color_transform": "kiln_image.is_data",
}

PYTHON_ENUMERATIONS = {
    "KILN_": "Status",
    "KILN_PIXELS_": "PixelFormat",
    "KILN_EMISSION_": "EmissionSampling",
    "KILN_LIGHT_": "LightType",
    "KILN_BAKE_": "BakeType",
}
PYTHON_UNEXPORTED = ["KILN_PIXELS_"]
# Beside the scene's items.
PYTHON_DATACLASSES = ["kiln_denoising"]
# Their arrays are too large to compare.
PYTHON_COMPARED_BY_IDENTITY = ["kiln_grid", "kiln_mesh", "kiln_image", "kiln_bake"]
# The fields that stand for a member. bindings/python/kiln/arrays.py passes them on.
PYTHON_FIELDS: dict[str, list[str]] = {
    "kiln_mesh.triangle_corners": ["triangle_corners: ArrayLike | None = None"],
    "kiln_mesh.face_count": ["face_count: int = 0"],
    "kiln_mesh.normals": ["normals: ArrayLike | None = None"],
    "kiln_mesh.radii": ["radii: ArrayLike | None = None"],
    "kiln_mesh.edges": ["edges: ArrayLike = ()"],
    "kiln_mesh.motion_steps": [],
    "kiln_image.width": [],
    "kiln_image.height": [],
    "kiln_image.pixel_format": [],
    "kiln_image.pixels": ["pixels: NDArray | None = None", "bytes_as_floats: bool = False"],
    "kiln_object.transforms": ["transforms: ArrayLike = IDENTITY"],
    "kiln_object.motion_steps": [],
    "kiln_object.motion_transforms": ["motion_transforms: ArrayLike | None = None"],
    "kiln_camera.motion_transforms": ["motion_transforms: Sequence[float] = ()"],
    "kiln_camera.shutter_curve": ["shutter_curve: Sequence[float] = ()"],
}


def check_against(header: Header) -> None:
    """Refuses an entry that would have no effect."""
    declared = set(header.structs)
    for struct in header.structs.values():
        declared |= {f"{struct.c_name}.{member.name}" for member in struct.members}
    for enumeration in header.enumerations:
        declared |= {enumeration.prefix + name for name in ("", *enumeration.values)}
    named = {
        *ENGINE_ENUMERATIONS,
        *ENGINE_CONSTANTS,
        *ENGINE_OWN_CONSTANTS,
        ENGINE_IMAGE,
        *ENGINE_FIELDS,
        *ENGINE_ORDER,
        *ENGINE_ORDER.values(),
        *PYTHON_ENUMERATIONS,
        *PYTHON_UNEXPORTED,
        *PYTHON_DATACLASSES,
        *PYTHON_COMPARED_BY_IDENTITY,
        *PYTHON_FIELDS,
    }
    if missing := ", ".join(sorted(named - declared)):
        raise HeaderError(1, f"{__file__} names what is not declared here: {missing}")
