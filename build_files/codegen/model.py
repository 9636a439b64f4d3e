"""What kiln.h declares, as the parser hands it to the writers of C++ and Python."""

from dataclasses import dataclass, field
from enum import Enum, auto

IDENTITY = (1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0)
UINT64_MAX = 2**64 - 1

Default = bool | int | float | str | tuple[float, ...] | None


class HeaderError(Exception):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


def camel_case(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


@dataclass
class Enumeration:
    prefix: str  # That of all its constants, such as KILN_FILTER_.
    values: dict[str, int]  # By what follows the prefix.

    @property
    def name(self) -> str:
        return camel_case(self.prefix.removeprefix("KILN_"))

    @property
    def is_flags(self) -> bool:
        return 0 not in self.values.values()


class Kind(Enum):
    STRUCT_SIZE = auto()
    PADDING = auto()
    NUMBER = auto()  # Also a truth value, an id or an enumeration's constant.
    TEXT = auto()
    VECTOR = auto()  # A fixed number of floats.
    STRUCT = auto()  # Held by value.
    COUNT = auto()  # The length of an array or a list.
    ARRAY = auto()  # Points to numbers or bytes.
    LIST = auto()  # Points to pointers.
    POINTER = auto()  # To one struct, or to the host's own data.
    CALLBACK = auto()


@dataclass
class Member:
    line: int
    name: str
    kind: Kind
    type: str  # Without `const` and stars: an array's is that of its numbers.
    width: int = 1  # The numbers in a vector, or in each element of an array.
    parameters: tuple[str, ...] = ()  # The types of a callback's.
    default: Default = None  # With an enumeration, a key of its values.
    enumeration: Enumeration | None = None
    range: tuple[float, float] | None = None
    optional: bool = False

    @property
    def is_plain(self) -> bool:
        """Whether it can be copied without knowing any other member."""
        return self.kind in (Kind.NUMBER, Kind.TEXT, Kind.VECTOR, Kind.STRUCT)


@dataclass
class Struct:
    c_name: str
    members: list[Member]

    @property
    def name(self) -> str:
        return camel_case(self.c_name.removeprefix("kiln_"))

    @property
    def has_size(self) -> bool:
        return self.members[0].kind is Kind.STRUCT_SIZE


@dataclass
class Function:
    line: int
    result: str
    parameters: tuple[str, ...]  # Types, as they are written.


@dataclass
class Header:
    """Everything is in the order of the file."""

    macros: dict[str, int] = field(default_factory=dict)
    enumerations: list[Enumeration] = field(default_factory=list)
    aliases: dict[str, str] = field(default_factory=dict)
    handles: list[str] = field(default_factory=list)
    structs: dict[str, Struct] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)

    def inputs(self) -> list[Struct]:
        """The structs that a host fills in."""
        return [struct for name, struct in self.structs.items() if f"{name}_init" in self.functions]

    def items(self) -> list[Struct]:
        """The structs that a scene is made of."""
        names = {s for s in self.structs if s.replace("_", "_scene_set_", 1) in self.functions}
        parts = (member for name in names for member in self.structs[name].members)
        names |= {member.type for member in parts if member.kind is Kind.LIST}
        return [struct for name, struct in self.structs.items() if name in names]

    def value_structs(self) -> list[Struct]:
        return [struct for struct in self.structs.values() if not struct.has_size]
