"""Reads the subset of C that kiln.h is written in, and refuses anything else."""

import re
from collections.abc import Callable, Iterator

from codegen.brackets import NUMBER_TYPES, apply_brackets
from codegen.model import Enumeration, Function, Header, HeaderError, Kind, Member, Struct

COMMENT = re.compile(r"/\*(.*?)\*/", re.S)
BOILERPLATE = (
    r"#ifndef KILN_KILN_H\n#define KILN_KILN_H\n|#include <\w+\.h>|#endif\s*\Z"
    r"|#if defined\(__GNUC__\)\n#define KILN_API .*\n#else\n#define KILN_API\n#endif"
    r'|#ifdef __cplusplus\n(extern "C" \{|\})\n#endif'
)
TYPE = r"(?:const )?(\w+)(\*(?:\*| const\*)?)?"


def pieces(code: str, start: int, end: int, separator: str) -> Iterator[tuple[int, int, str]]:
    """Where each begins and ends, and its words with single spaces."""
    for piece in re.compile(rf"[^{separator}\s][^{separator}]*").finditer(code, start, end):
        yield piece.start(), piece.end(), " ".join(piece[0].split())


class Parser:
    def __init__(self, text: str) -> None:
        self.header = Header()
        self._text = text
        # Comments become spaces, so that a position is the same in both.
        self._code = COMMENT.sub(lambda comment: re.sub(r".", " ", comment[0]), text)
        self._comments = {comment.start(): comment[1] for comment in COMMENT.finditer(text)}
        self._brackets: dict[tuple[str, str], str] = {}

    def parse(self) -> Header:
        rules: dict[str, Callable[[re.Match[str]], object]] = {
            BOILERPLATE: lambda _: None,
            r"#define (KILN_\w+) (0|[1-9]\d*) *\n": self._macro,
            r"typedef (\w+) (kiln_\w+);": self._alias,
            r"typedef struct (kiln_\w+) \1;": lambda found: self.header.handles.append(found[1]),
            r"typedef struct (kiln_\w+) \{([^{}]*);\s*\} \1;": self._struct,
            r"enum \{([^{}]*)\};": self._enumeration,
            r"KILN_API ([^();]+)\s(kiln_\w+)\(([^();]*)\);": self._function,
        }
        position = 0
        while word := re.compile(r"\S.*").search(self._code, position):
            for pattern, read in rules.items():
                if found := re.compile(pattern).match(self._code, word.start()):
                    read(found)
                    position = found.end()
                    break
            else:
                raise self._error(word.start(), f"cannot read `{word[0].strip()}`")
        # Only now is it known which structs have an init function.
        inputs = self.header.inputs()
        for struct in self.header.structs.values():
            for member in struct.members:
                brackets = self._brackets.get((struct.c_name, member.name))
                if struct in inputs:
                    apply_brackets(member, brackets, self.header)
                elif brackets is not None:
                    raise HeaderError(member.line, f"brackets need {struct.c_name}_init()")
                elif struct in self.header.items():
                    raise HeaderError(member.line, f"an item needs {struct.c_name}_init()")
        return self.header

    def _line(self, position: int) -> int:
        return self._text.count("\n", 0, position) + 1

    def _error(self, position: int, message: str) -> HeaderError:
        return HeaderError(self._line(position), message)

    def _macro(self, found: re.Match[str]) -> None:
        self.header.macros[found[1]] = int(found[2])

    def _alias(self, found: re.Match[str]) -> None:
        self.header.aliases[found[2]] = self._type(found.start(), found[1])

    def _type(self, position: int, text: str) -> str:
        header, text = self.header, " ".join(text.split())
        known = {*NUMBER_TYPES, "size_t", "char", "void", *header.aliases, *header.structs}
        found = re.fullmatch(TYPE, text)
        if not found or found[1] not in known.union(header.handles):
            raise self._error(position, f"the type `{text}` is not known")
        return text

    def _parameters(self, position: int, text: str) -> tuple[str, ...]:
        listed = [] if text == "void" else text.split(",")
        return tuple(self._type(position, re.sub(r"\s\w+$", "", each.strip())) for each in listed)

    def _function(self, found: re.Match[str]) -> None:
        self.header.functions[found[2]] = Function(
            line=self._line(found.start()),
            result=self._type(found.start(), found[1]),
            parameters=self._parameters(found.start(), found[3]),
        )

    def _enumeration(self, found: re.Match[str]) -> None:
        values = {}
        for start, _, text in pieces(self._code, *found.span(1), ","):
            if not (constant := re.fullmatch(r"(KILN_\w+) = (0|[1-9]\d*)", text)):
                raise self._error(start, f"`{text}` is not of the form KILN_NAME = number")
            if constant[1] in values:
                raise self._error(start, f"{constant[1]} is declared twice")
            values[constant[1]] = int(constant[2])
        shared = re.fullmatch(r"(\w+_)[A-Z]\w*( \1[A-Z]\w*)+", " ".join(values))
        prefix = shared[1] if shared else ""
        if not prefix or any(prefix == other.prefix for other in self.header.enumerations):
            raise self._error(found.start(), "an enumeration needs constants with their own prefix")
        enumeration = Enumeration(
            prefix=prefix, values={name.removeprefix(prefix): n for name, n in values.items()}
        )
        # Values are checked as a range, which would let a gap through.
        if not enumeration.is_flags and list(values.values()) != list(range(len(values))):
            raise self._error(found.start(), "constants must count up from 0, or be flags")
        self.header.enumerations.append(enumeration)

    def _struct(self, found: re.Match[str]) -> None:
        members: list[Member] = []
        comments = {at: text for at, text in self._comments.items() if at in range(*found.span())}
        for start, end, text in pieces(self._code, *found.span(2), ";"):
            member = self._member(start, text)
            if any(member.name == other.name for other in members):
                raise self._error(start, f"{member.name} is declared twice")
            members.append(member)
            trailing = re.compile(r"; */\*").match(self._text, end)
            comment = trailing.end() - 2 if trailing else -1
            if brackets := re.fullmatch(r"\s*\[([^][]*)\](.*)", comments.get(comment, ""), re.S):
                self._brackets[found[1], member.name] = re.sub(r"\s+(\* +)?", " ", brackets[1])
                comments[comment] = brackets[2]
        for position, text in comments.items():
            if "[" in text or "]" in text:
                raise self._error(position, "brackets must open the comment after a member")
        for index, member in enumerate(members):
            neighbours = {other.kind for other in members[max(index - 1, 0) : index + 2]}
            if member.kind is Kind.COUNT and not neighbours & {Kind.ARRAY, Kind.LIST}:
                raise HeaderError(member.line, f"{member.name} is a size_t, but counts no array")
        struct = self.header.structs[found[1]] = Struct(c_name=found[1], members=members)
        if not struct.has_size and {(m.kind, m.type) for m in members} != {
            (Kind.NUMBER, "uint32_t")
        }:
            raise self._error(
                found.start(), "a struct starts with struct_size, or has only uint32_t"
            )

    def _member(self, position: int, text: str) -> Member:
        line = self._line(position)
        if found := re.fullmatch(r"void \(\*(\w+)\)\((.*)\)", text):
            types = self._parameters(position, found[2])
            return Member(line=line, name=found[1], kind=Kind.CALLBACK, type="", parameters=types)
        if found := re.fullmatch(r"float (\w+)\[([1-9]\d*)\]", text):
            width = int(found[2])
            return Member(line=line, name=found[1], kind=Kind.VECTOR, type="float", width=width)
        if not (found := re.fullmatch(rf"{TYPE} ([a-z]\w*)", text)):
            raise self._error(position, f"cannot read the member `{text}`")
        base, stars, name = found.groups("")
        self._type(position, base)
        struct = self.header.structs.get(base)
        is_number = base in NUMBER_TYPES or base in self.header.aliases
        kinds = {  # The first that fits.
            Kind.STRUCT_SIZE: text == "size_t struct_size",
            Kind.PADDING: text in {"uint32_t unused", "uint64_t unused_2"},
            Kind.COUNT: base == "size_t" and not stars,
            Kind.NUMBER: is_number and not stars,
            Kind.STRUCT: struct and not struct.has_size and not stars,
            Kind.TEXT: text.startswith("const char* ") and stars == "*",
            Kind.LIST: (struct or base == "char") and stars == "* const*",
            Kind.POINTER: (struct and stars == "*") or text.startswith("void* "),
            Kind.ARRAY: (is_number or base == "void") and stars == "*",
        }
        for kind, fits in kinds.items():
            if fits:
                return Member(line=line, name=name, kind=kind, type=base)
        raise self._error(position, f"a struct cannot hold `{text}`")


def parse(text: str) -> Header:
    return Parser(text).parse()
