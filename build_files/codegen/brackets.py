"""Reads the square brackets in a member's comment: its default and range, or an array's shape."""

import math
import re

from codegen.model import IDENTITY, UINT64_MAX, Header, HeaderError, Kind, Member

FLOAT_MAX = 3.4028234663852886e38
NUMBER_TYPES: dict[str, tuple[float, float]] = {
    "uint32_t": (0, 2**32 - 1),
    "int32_t": (-(2**31), 2**31 - 1),
    "uint64_t": (0, UINT64_MAX),
    "int64_t": (-(2**63), 2**63 - 1),
    "float": (-FLOAT_MAX, FLOAT_MAX),
    "double": (-math.inf, math.inf),
}


def apply_brackets(member: Member, brackets: str | None, header: Header) -> None:
    """`brackets` is what stands between them, if the member has any."""
    try:
        if member.kind is Kind.TEXT:
            found = _expect(r'default "([^"\\]*)"', brackets or 'default ""', '[default "text"]')
            member.default = found[1]
        elif member.kind is Kind.ARRAY and member.type != "void":
            found = _expect(r"([1-9]\d*) per [a-z ]+(, optional)?", brackets, "[3 per vertex]")
            member.width, member.optional = int(found[1]), bool(found[2])
        elif member.type == "kiln_bool":
            found = _expect(r"default (true|false)", brackets, "[default true]")
            member.default = found[1] == "true"
        elif member.kind in (Kind.NUMBER, Kind.VECTOR) and member.type != "kiln_id":
            found = _expect(r"default ([^,]+)(?:, (.+))?", brackets, "[default 1, 0 to 10]")
            if not _read_constant(member, found[1], found[2], header):
                _read_numbers(member, found[1], found[2], header)
        elif brackets is not None:
            raise ValueError("it takes no brackets")
        elif member.kind is Kind.NUMBER:
            member.default = 0
    except ValueError as error:
        raise HeaderError(member.line, f"{member.name}: {error}") from None


def _expect(pattern: str, brackets: str | None, example: str) -> re.Match[str]:
    if found := re.fullmatch(pattern, brackets or ""):
        return found
    raise ValueError(f"the comment after it must open with brackets such as {example}")


def _read_constant(member: Member, default: str, bounds: str | None, header: Header) -> bool:
    """Whether the default is a constant of an enumeration."""
    for enumeration in header.enumerations:
        values = {enumeration.prefix + name: n for name, n in enumeration.values.items()}
        if default not in values:
            continue
        if member.type != "uint32_t":
            raise ValueError("a member that holds a constant must be a uint32_t")
        high = max(values.values())
        if enumeration.is_flags:
            high = 2 ** high.bit_length() - 1
        if bounds:
            if bounds not in (f"at most {name}" for name in values):
                raise ValueError(f"its range can only be `at most {enumeration.prefix}...`")
            high = values[bounds.removeprefix("at most ")]
        if values[default] > high:
            raise ValueError("its default is outside its range")
        member.enumeration, member.range = enumeration, (0, high)
        member.default = default.removeprefix(enumeration.prefix)
        return True
    return False


def _read_numbers(member: Member, default: str, bounds: str | None, header: Header) -> None:
    def number(text: str) -> float:
        return _number(text, header.aliases.get(member.type, member.type), header)

    values = IDENTITY if default == "identity" else tuple(map(number, default.split()))
    if len(values) != member.width:
        raise ValueError(f"its default has {len(values)} numbers instead of {member.width}")
    member.default = values if member.kind is Kind.VECTOR else values[0]
    if not bounds:
        return
    if found := re.fullmatch(r"(\S+) to (\S+)", bounds):
        member.range = (number(found[1]), number(found[2]))
    elif found := re.fullmatch(r"at least (\S+)", bounds):
        member.range = (number(found[1]), math.inf)
    else:
        raise ValueError(f"`{bounds}` is not a range such as `0 to 10` or `at least 0`")
    if not member.range[0] <= min(values) <= max(values) <= member.range[1]:
        raise ValueError("its default is outside its range")


def _number(text: str, c_type: str, header: Header) -> float:
    is_real = c_type in ("float", "double")
    value: float | None = {**header.macros, "UINT64_MAX": UINT64_MAX}.get(text)
    if re.fullmatch(r"-?\d+", text):
        value = int(text)
    elif is_real and re.fullmatch(r"-?\d+(\.\d+)?(e-?\d+)?", text):
        value = float(text)
    elif is_real and (found := re.fullmatch(r"pi(?:/([1-9]\d*))?", text)):
        value = math.pi / int(found[1] or 1)
    low, high = NUMBER_TYPES[c_type]
    if value is None or not math.isfinite(value) or not low <= value <= high:
        raise ValueError(f"`{text}` is neither a constant of this header nor a {c_type}")
    return float(value) if is_real else value
