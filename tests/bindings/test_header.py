"""The bindings say what kiln.h says."""

import ctypes
import dataclasses
import re
import subprocess
from pathlib import Path

import pytest

import kiln
from kiln import abi, enums, fields

INCLUDE = Path(__file__).resolve().parents[2] / "plugin/include"
HEADER = re.sub(r"/\*.*?\*/", "", (INCLUDE / "kiln/kiln.h").read_text(), flags=re.S)
STRUCTS = [
    s
    for s in vars(abi).values()
    if isinstance(s, type(ctypes.Structure)) and hasattr(s, "_fields_")
]
PREFIXES = {
    "PixelFormat": "PIXELS",
    "EmissionSampling": "EMISSION",
    "LightType": "LIGHT",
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
    [
        "Attribute",
        "Mesh",
        "Image",
        "Material",
        "Light",
        "Object",
        "World",
        "Camera",
        "Settings",
        "Denoising",
    ],
)
def test_defaults_are_the_librarys(library, name):
    item_type = getattr(kiln, name)
    theirs = fields.read(item_type, library.struct(getattr(abi, name)))
    for field in dataclasses.fields(item_type):
        assert getattr(item_type(), field.name) == pytest.approx(getattr(theirs, field.name)), (
            field.name
        )
