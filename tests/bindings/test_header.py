"""The bindings say what kiln.h says, as the compiler and the library understand it."""

import ctypes
import dataclasses
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

import kiln
from kiln import abi, arrays, enums, fields

INCLUDE = Path(__file__).resolve().parents[2] / "plugin/include"
HEADER = re.sub(r"/\*.*?\*/", "", (INCLUDE / "kiln/kiln.h").read_text(), flags=re.S)
STRUCTS = [
    s
    for s in vars(abi).values()
    if isinstance(s, type(ctypes.Structure)) and hasattr(s, "_fields_")
]
PREFIXES = {
    "UvSmooth": "UV_SMOOTH",
    "PixelFormat": "PIXELS",
    "EmissionSampling": "EMISSION",
    "LightType": "LIGHT",
    "BakeType": "BAKE",
    "Status": "ERROR",
}


def test_layouts_are_the_compilers(tmp_path):
    assert {s.__name__ for s in STRUCTS} == set(re.findall(r"typedef struct (\w+) \{", HEADER))
    claims = [f"KILN_API_VERSION == {abi.API_VERSION}"]
    for struct in STRUCTS:
        name = struct.__name__
        claims.append(f"sizeof({name}) == {ctypes.sizeof(struct)}")
        for field, c_type in struct._fields_:
            member = f"(({name}*)0)->{field}"
            is_real = int(c_type in (ctypes.c_float, ctypes.c_double))
            claims.append(f"offsetof({name}, {field}) == {getattr(struct, field).offset}")
            claims.append(f"sizeof({member}) == {ctypes.sizeof(c_type)}")
            claims.append(f"_Generic({member}, float: 1, double: 1, default: 0) == {is_real}")
    source = tmp_path / "layout.c"
    lines = [f'_Static_assert({claim}, "{claim}");' for claim in claims]
    source.write_text("\n".join(["#include <kiln/kiln.h>", *lines]))
    subprocess.run(["cc", "-fsyntax-only", f"-I{INCLUDE}", source], check=True)


def test_every_function_is_declared_with_its_arguments():
    declared = {name: (True, len(arguments)) for name, arguments in abi.FALLIBLE.items()}
    declared |= {name: (False, len(types) - 1) for name, types in abi.INFALLIBLE.items()}
    found = re.findall(r"^KILN_API ([^(]*?)(\w+)\((.*?)\);", HEADER, flags=re.S | re.M)
    assert declared == {
        name: (result == "kiln_status ", 0 if arguments == "void" else arguments.count(",") + 1)
        for result, name, arguments in found
    }


def test_constants_are_the_headers():
    ours = {
        f"KILN_{PREFIXES.get(name, name.upper())}_{member}".replace("ERROR_OK", "OK"): int(value)
        for name, kind in vars(enums).items()
        for member, value in getattr(kind, "__members__", {}).items()
    }
    assert ours == {name: int(value) for name, value in re.findall(r"(KILN_\w+) = (\d+)", HEADER)}


@pytest.mark.parametrize(
    "name",
    "Attribute Mesh Image Material Light Object World Camera Settings Denoising".split(),
)
def test_defaults_are_the_librarys(library, name):
    item, struct = getattr(kiln, name)(), library.struct(getattr(abi, name))
    others = {f.name: getattr(item, f.name) for f in dataclasses.fields(item)}
    others = {name: value for name, value in others.items() if name not in struct._plain_}
    theirs = fields.read(type(item), struct, **others)
    for field in struct._plain_:
        assert getattr(item, field) == pytest.approx(getattr(theirs, field)), field


def test_the_engines_defaults_are_the_librarys(library):
    with kiln.Scene(library) as scene:
        assert scene.settings() == fields.read(kiln.Settings, library.struct(abi.Settings))
        assert scene.camera() == arrays.read_camera(library.struct(abi.Camera))


def test_every_array_reaches_its_struct(library):
    """A new array fails here until arrays.py passes it on, and an item below has one."""
    one, three, attributes = [0], [0, 0, 0], [kiln.Attribute(values=[1])]
    mesh = kiln.Mesh(
        positions=three,
        corner_vertices=three,
        triangle_faces=one,
        face_count=1,
        face_slots=one,
        normal_domain=kiln.Domain.POINT,
        normals=three,
        attributes=attributes,
        radii=one,
        curve_starts=one,
        edges=[0, 0],
        motion_positions=three,
        motion_radii=one,
        motion_normals=three,
        voxel_file=b"1",
        grids=[kiln.Grid(values=one)],
        edge_creases=one,
        vertex_creases=one,
    )
    placed = kiln.Object(
        materials=one, random_ids=one, attributes=attributes, motion_transforms=kiln.IDENTITY
    )
    camera = kiln.Camera(motion_transforms=kiln.IDENTITY, shutter_curve=one)
    bake = kiln.Bake(triangles=one, weights=[0, 0], differentials=[0] * 4, seeds=one)
    world = arrays.world_struct(library, kiln.World(attributes=attributes))
    structs = [
        arrays.mesh_struct(library, mesh),
        arrays.image_struct(library, kiln.Image(file=b"1", pixels=np.ones((1, 1, 4)))),
        arrays.object_struct(library, placed),
        arrays.camera_struct(library, camera),
        arrays.bake_struct(library, bake),
        world,
        world.attributes[0].contents,
        *map(library.struct, (abi.Material, abi.Light, abi.Settings, abi.Denoising)),
    ]
    of_faces = arrays.mesh_struct(library, kiln.Mesh(face_starts=one))  # In place of triangles.
    assert of_faces.face_starts
    assert of_faces.face_count == 1
    for struct in structs:
        for name, _ in struct._fields_:
            assert name in (*struct._plain_, "unused", "unused_2", "face_starts") or getattr(
                struct, name
            ), name


def test_a_misspelt_member_cannot_be_set(library):
    with pytest.raises(AttributeError, match="smaples"):
        library.struct(abi.Settings).smaples = 1


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (
            "prepare_seconds render_seconds path peak_device_bytes hardware_tracing",
            "lacks kiln_statistics.paths",
        ),
        (
            "prepare_seconds render_seconds paths peak_device_bytes hardware_tracing rays",
            "no value for rays",
        ),
    ],
)
def test_a_field_without_a_counterpart_is_named(names, message):
    result = dataclasses.make_dataclass("Result", [(name, int, 0) for name in names.split()])
    with pytest.raises(TypeError, match=message):
        fields.read(result, abi.Statistics())
