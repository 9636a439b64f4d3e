"""Writes the engine's records, their field lists, and the C interface's side of copying them."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass

from codegen import irregular
from codegen.model import Enumeration, Header, HeaderError, Kind, Member, Struct, camel_case

SCALARS = {"kiln_bool": "bool", "kiln_id": "Id", "void": "std::byte"}


@dataclass
class Field:
    """A member of one of the engine's records."""

    type: str
    name: str
    default: str = ""
    range: str = ""
    is_copied: bool = False  # From the C member of its name, with no code of its own.


def enumeration_name(enumeration: Enumeration) -> str:
    return irregular.ENGINE_ENUMERATIONS.get(enumeration.prefix, enumeration.name)


def constant_name(enumeration: Enumeration, key: str) -> str:
    regular = ("k" if enumeration.is_flags else "") + camel_case(key)
    return irregular.ENGINE_CONSTANTS.get(enumeration.prefix + key, regular)


def literal(member: Member) -> str:
    """Of its default. A constant gets its name in C."""
    value = member.default
    if member.enumeration:
        return f"{member.enumeration.prefix}{value}"
    if isinstance(value, tuple):
        return "{" + ", ".join(f"{each}f" for each in value) + "}"
    if member.type == "float" and value is not None:
        return f"{value}f"
    if value is None:
        return "{}"
    return json.dumps(value, ensure_ascii=False) + ("U" if member.type == "uint64_t" else "")


def range_of(member: Member) -> str:
    return ", ".join("kAny" if end == math.inf else str(end) for end in member.range or ())


def field_of(member: Member, header: Header) -> Field:
    scalar = SCALARS.get(member.type, member.type)
    if member.type in header.structs:
        scalar = header.structs[member.type].name
    element = f"std::array<{scalar}, {member.width}>" if member.width > 1 else scalar
    field = Field(type=element, name=member.name, range=range_of(member), is_copied=member.is_plain)
    if enumeration := member.enumeration:
        field.default = constant_name(enumeration, str(member.default))
        if not enumeration.is_flags:
            field.type = enumeration_name(enumeration)
            field.default = f"{field.type}::{field.default}"
    elif member.kind in (Kind.NUMBER, Kind.VECTOR):
        field.default = literal(member)
    elif member.kind is Kind.TEXT:
        field.type, field.default = "std::string", literal(member) if member.default else ""
    elif member.kind is Kind.ARRAY:
        field.type = f"std::vector<{element}>" if scalar == "Id" else f"Array<{element}>"
    elif member.kind is Kind.LIST and member.type in header.structs:
        field.type = f"std::vector<{element}>"
    elif member.kind is not Kind.STRUCT:
        raise HeaderError(member.line, f"{member.name}: an item of a scene cannot hold this type")
    return field


def fields_of(struct: Struct, header: Header) -> list[Field]:
    members = {f"{struct.c_name}.{member.name}": member for member in struct.members}
    order = list(members)
    for moved, following in irregular.ENGINE_ORDER.items():
        if moved in order:
            order.remove(moved)
            order.insert(order.index(following), moved)
    fields = []
    for key in order:
        if key in irregular.ENGINE_FIELDS:
            for cpp_type, name, bounds in irregular.ENGINE_FIELDS[key]:
                default = "0" if bounds else ""
                fields.append(Field(type=cpp_type, name=name, default=default, range=bounds))
        elif members[key].kind not in (Kind.STRUCT_SIZE, Kind.PADDING, Kind.COUNT):
            fields.append(field_of(members[key], header))
    return fields


def block(head: str, lines: Iterable[str], tail: str = "};") -> str:
    return "\n".join([head + " {", *(f"  {line}" for line in lines), tail])


def file_of(namespaces: dict[str, list[str]]) -> str:
    parts = ["// Generated from kiln.h by build_files/codegen. Edit that header.\n#pragma once"]
    for name, blocks in namespaces.items():
        parts += [f"namespace {name} {{", *blocks, f"}}  // namespace {name}"]
    return "\n\n".join(parts) + "\n"


def enumerations(structs: list[Struct], header: Header) -> list[str]:
    """Those that the records of these structs hold."""
    held = [
        member.enumeration
        for struct in structs
        for member in struct.members
        if f"{struct.c_name}.{member.name}" not in irregular.ENGINE_FIELDS
    ]
    blocks = []
    for each in filter(held.__contains__, header.enumerations):
        lines = [f"{constant_name(each, key)} = {value}," for key, value in each.values.items()]
        lines += [f"{name}," for name in irregular.ENGINE_OWN_CONSTANTS.get(each.prefix, [])]
        keyword = "enum" if each.is_flags else "enum class"
        blocks.append(block(f"{keyword} {enumeration_name(each)} : uint32_t", lines))
    return blocks


def record(name: str, fields: list[Field]) -> str:
    lines = [f"{f.type} {f.name}{' = ' if f.default else ''}{f.default};" for f in fields]
    lines.append(f"bool operator==(const {name}&) const = default;")
    return block(f"struct {name}", lines)


def value_record(struct: Struct) -> str:
    lines = [f"{SCALARS.get(m.type, m.type)} {m.name} = 0;" for m in struct.members]
    lines.append(f"bool operator==(const {struct.name}&) const = default;")
    return block(f"struct {struct.name}", lines)


def field_list(name: str, ranges: dict[str, str]) -> str:
    lines = (f"KILN_FIELD({key}{', ' if ends else ''}{ends});" for key, ends in ranges.items())
    return block(f"KILN_RECORD({name})", lines, "}")


def c_field_list(struct: Struct) -> str:
    """The members that are copied by name, to or from a C++ struct that must have them all."""
    ranges = {
        member.name: range_of(member)
        for member in struct.members
        if member.is_plain and f"{struct.c_name}.{member.name}" not in irregular.ENGINE_FIELDS
    }
    return field_list(struct.c_name, ranges)


def c_defaults(struct: Struct) -> str:
    lines = [f".struct_size = sizeof({struct.c_name}),"]
    lines += [f".{member.name} = {literal(member)}," for member in struct.members[1:]]
    return block(
        f"template <>\ninline constexpr auto kDefaults<{struct.c_name}> = {struct.c_name}", lines
    )


def record_from_c(struct: Struct, fields: list[Field]) -> str:
    """A function that does not compile unless its caller gives every field that is not copied."""
    name, given = f"scene::{struct.name}", [f.name for f in fields if not f.is_copied]
    members = [f"static constexpr size_t kCount = {len(given)};"]
    members += [f"Required<decltype({name}::{field})> {field};" for field in given]
    body = [f"auto record = from_c<{name}>(given);"]
    body += [f"record.{field} = arrays.{field}.take();" for field in given]
    arrays = f"{struct.name}Arrays"
    parameters = f"const {struct.c_name}& given, [[maybe_unused]] {arrays} arrays"
    function = block(f"inline {name} record_of({parameters})", [*body, "return record;"], "}")
    return block(f"struct {arrays}", members) + "\n\n" + function


def headers(header: Header) -> dict[str, str]:
    """By path. Each is included by one header of the folder that its path names."""
    items, image = header.items(), header.structs[irregular.ENGINE_IMAGE]
    others = [item for item in items if item is not image]
    fields = {item.name: fields_of(item, header) for item in items}
    limits = [
        f"constexpr uint32_t k{camel_case(name.removeprefix('KILN_'))} = {value};"
        for name, value in header.macros.items()
        if name.startswith("KILN_MAX_")
    ]
    image_source = [*enumerations([image], header), record("ImageSource", fields[image.name])]
    records = [
        "\n".join(limits),
        *enumerations(others, header),
        *map(value_record, header.value_structs()),
        f"using {image.name} = ImageSource;",
        *(record(item.name, fields[item.name]) for item in others),
    ]
    lists = [field_list(name, {f.name: f.range for f in own}) for name, own in fields.items()]
    c_side = {
        "kiln::scene": [c_field_list(each) for each in header.structs.values() if each.has_size],
        "kiln::api": [
            *map(c_defaults, header.inputs()),
            *(record_from_c(item, fields[item.name]) for item in items),
        ],
    }
    return {
        "engine/base/image_source.generated.h": file_of({"kiln": image_source}),
        "engine/scene/items.generated.h": file_of({"kiln::scene": records}),
        "engine/scene/fields.generated.h": file_of({"kiln::scene": lists}),
        "plugin/src/api/structs.generated.h": file_of(c_side),
    }
