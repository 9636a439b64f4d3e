"""Writes the bindings' ctypes declarations, enumerations and dataclasses."""

import keyword
from collections.abc import Iterable

from codegen import irregular
from codegen.model import (
    IDENTITY,
    UINT64_MAX,
    Enumeration,
    Header,
    HeaderError,
    Kind,
    Member,
    Struct,
    camel_case,
)

ABI_OPENING = '''\
import ctypes
from ctypes import CFUNCTYPE, POINTER
from typing import Any


def _struct(name: str, plain: tuple[str, ...], /, **members: Any) -> Any:
    """`plain` names the members that are copied by name, to or from a dataclass."""
    # With slots, setting a misspelt member raises. `_arrays` keeps what the struct points to.
    body = {"_fields_": list(members.items()), "_plain_": plain, "__slots__": ("_arrays",)}
    return type(name, (ctypes.Structure,), body)'''

ITEMS_OPENING = f"""\
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from numpy.typing import ArrayLike, NDArray

from . import enums

ALL_SETS = {UINT64_MAX}
IDENTITY = {IDENTITY}"""


def module(purpose: str, parts: Iterable[str]) -> str:
    opening = (
        f'"""{purpose}\n\nGenerated from kiln.h by build_files/codegen. Edit that header.\n"""'
    )
    return "\n\n\n".join([opening, *parts]) + "\n"


def block(head: str, lines: Iterable[str], *tail: str) -> str:
    return "\n".join([head, *(f"    {line}" for line in lines), *tail])


def enumeration_name(enumeration: Enumeration) -> str:
    return irregular.PYTHON_ENUMERATIONS.get(enumeration.prefix, enumeration.name)


def enums_module(header: Header) -> str:
    parts = ["from enum import IntEnum, IntFlag"]
    for each in header.enumerations:
        head = f"class {enumeration_name(each)}({'IntFlag' if each.is_flags else 'IntEnum'}):"
        lines = (f"{key.removeprefix('ERROR_')} = {value}" for key, value in each.values.items())
        parts.append(block(head, lines))
    exported = [e for e in header.enumerations if e.prefix not in irregular.PYTHON_UNEXPORTED]
    parts.append(f"__all__ = {[enumeration_name(each) for each in exported]}")
    return module("The constants of the C interface.", parts)


def value_type(c_type: str, header: Header) -> str:
    if c_type in header.structs:
        return header.structs[c_type].name
    if c_type in ("void", "size_t"):
        return "None" if c_type == "void" else "ctypes.c_size_t"
    return "ctypes.c_" + header.aliases.get(c_type, c_type).removesuffix("_t")


def ctypes_type(c_type: str, header: Header) -> str:
    """Handles, arrays and the addresses of results are all passed as void pointers."""
    c_type = c_type.removeprefix("const ")
    if c_type.endswith(" const*"):
        return f"POINTER({ctypes_type(c_type.removesuffix(' const*'), header)})"
    if not c_type.endswith("*"):
        return value_type(c_type, header)
    if c_type[:-1] in header.structs:
        return f"POINTER({value_type(c_type[:-1], header)})"
    return "ctypes.c_char_p" if c_type == "char*" else "ctypes.c_void_p"


def callback_name(member: Member) -> str:
    return camel_case(member.name.removeprefix("on_")) + "Callback"


def member_type(member: Member, header: Header) -> str:
    if member.kind is Kind.CALLBACK:
        return callback_name(member)
    stars = {Kind.TEXT: "*", Kind.ARRAY: "*", Kind.POINTER: "*", Kind.LIST: "* const*"}
    element = ctypes_type(member.type + stars.get(member.kind, ""), header)
    return f"{element} * {member.width}" if member.kind is Kind.VECTOR else element


def is_regular(struct: Struct, member: Member) -> bool:
    return f"{struct.c_name}.{member.name}" not in irregular.PYTHON_FIELDS


def abi_module(header: Header) -> str:
    def types(c_types: Iterable[str]) -> str:
        return ", ".join(ctypes_type(each, header) for each in c_types)

    parts = [ABI_OPENING, f"API_VERSION = {header.macros['KILN_API_VERSION']}"]
    for struct in header.structs.values():
        for member in struct.members:
            if keyword.iskeyword(member.name):
                raise HeaderError(member.line, f"{member.name} is a keyword of Python")
            if member.kind is Kind.CALLBACK:
                signature = types(["void", *member.parameters])
                parts.append(f"{callback_name(member)} = CFUNCTYPE({signature})")
        plain = tuple(m.name for m in struct.members if m.is_plain and is_regular(struct, m))
        lines = [f"{struct.c_name!r},", f"{plain},"]
        lines += [f"{member.name}={member_type(member, header)}," for member in struct.members]
        parts.append(block(f"{struct.name} = _struct(", lines, ")"))
    parts.append(block("INITIALISED = (", (f"{each.name}," for each in header.inputs()), ")"))
    fallible, infallible = [], []
    for name, function in header.functions.items():
        if function.result == "kiln_status":
            fallible.append(f"{name!r}: [{types(function.parameters)}],")
        else:
            infallible.append(f"{name!r}: [{types([function.result, *function.parameters])}],")
    parts += [
        "# Functions that return a kiln_status, and their arguments.\n"
        + block("FALLIBLE: dict[str, list[Any]] = {", fallible, "}"),
        "# The other functions: their result, then their arguments.\n"
        + block("INFALLIBLE: dict[str, list[Any]] = {", infallible, "}"),
    ]
    return module("The structs and functions of the C interface, for ctypes.", parts)


def annotated_default(member: Member, header: Header) -> str:
    if enumeration := member.enumeration:
        name = f"enums.{enumeration_name(enumeration)}"
        return f"{'int' if enumeration.is_flags else name} = {name}.{member.default}"
    if member.kind is Kind.VECTOR:
        return f"Sequence[float] = {member.default}"
    if member.kind in (Kind.NUMBER, Kind.TEXT):
        return f"{type(member.default).__name__} = {member.default!r}"
    if member.kind is Kind.ARRAY:
        regular = "ArrayLike | None = None" if member.optional else "ArrayLike = ()"
        return {"void": 'bytes = b""', "kiln_id": "Sequence[int] = ()"}.get(member.type, regular)
    if member.kind in (Kind.STRUCT, Kind.LIST) and member.type in header.structs:
        name = header.structs[member.type].name
        return f"{name} = {name}()" if member.kind is Kind.STRUCT else f"Sequence[{name}] = ()"
    raise HeaderError(member.line, f"{member.name}: a dataclass cannot hold this type")


def dataclass_of(struct: Struct, header: Header) -> str:
    lines = []
    for member in struct.members:
        if not is_regular(struct, member):
            lines += irregular.PYTHON_FIELDS[f"{struct.c_name}.{member.name}"]
        elif member.kind not in (Kind.STRUCT_SIZE, Kind.PADDING, Kind.COUNT):
            lines.append(f"{member.name}: {annotated_default(member, header)}")
    eq = struct.c_name not in irregular.PYTHON_COMPARED_BY_IDENTITY
    return block(f"@dataclass(kw_only=True, slots=True, eq={eq})\nclass {struct.name}:", lines)


def items_module(header: Header) -> str:
    values = header.value_structs()
    classes = [*header.items(), *(header.structs[name] for name in irregular.PYTHON_DATACLASSES)]
    parts = [
        ITEMS_OPENING,
        *(
            block(f"class {each.name}(NamedTuple):", (f"{m.name}: int = 0" for m in each.members))
            for each in values
        ),
        "WHOLE_FRAME = Rect()",
        *(dataclass_of(each, header) for each in classes),
        f"__all__ = {['IDENTITY', *(each.name for each in values + classes)]}",
    ]
    return module("What a scene is made of.", parts)


def modules(header: Header) -> dict[str, str]:
    return {
        "abi.py": abi_module(header),
        "enums.py": enums_module(header),
        "items.py": items_module(header),
    }
