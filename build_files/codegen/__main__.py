"""Writes the C++ headers and Python modules that follow from kiln.h."""

import argparse
import sys
from pathlib import Path

from codegen import cpp, python
from codegen.irregular import check_against
from codegen.model import HeaderError
from codegen.parser import parse


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m codegen", description=__doc__)
    parser.add_argument("header", type=Path)
    parser.add_argument("folder", type=Path, help="gets the folders `include` and `python`")
    args = parser.parse_args()
    try:
        header = parse(args.header.read_text(encoding="utf-8-sig"))
        check_against(header)
        outputs = {"include": cpp.headers(header), "python": python.modules(header)}
    except HeaderError as error:
        sys.exit(f"{args.header}:{error.line}: error: {error}")
    for language, files in outputs.items():
        for name, text in files.items():
            path = args.folder / language / name
            # A file that keeps its time stamp does not make the build start over.
            if not path.exists() or path.read_text(encoding="utf-8") != text:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text, encoding="utf-8")


main()
