"""A farm's node: Kiln unpacked into a read-only folder, and no profile, home or display."""

import os
import re
import shlex
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import OpenEXR


@dataclass(frozen=True)
class Node:
    extensions: Path
    blender: str

    @property
    def kiln(self):
        return self.extensions / "system/kiln"

    def environment(self, **variables):
        kept = {name: os.environ.get(name, "") for name in ("PATH", "LD_LIBRARY_PATH")}
        kept |= {name: value for name, value in os.environ.items() if name.startswith("KILN_")}
        return kept | {"HOME": "/dev/null"} | variables

    def start(self, *arguments, **variables):
        variables["BLENDER_SYSTEM_EXTENSIONS"] = str(self.extensions)
        variables["BLENDER_SYSTEM_SCRIPTS"] = str(self.kiln / "farm")
        return subprocess.Popen(
            [*shlex.split(self.blender), *map(str, arguments)],
            env=self.environment(**variables),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def run(self, *arguments, **variables):
        process = self.start(*arguments, **variables)
        output = process.communicate(timeout=300)[0]
        return process.returncode, output


def read_exr(path):
    """Its channels by name, and the attributes of its first part."""
    parts = OpenEXR.File(str(path), separate_channels=True).parts
    channels = {
        f"{part.header['view']}:{name}" if "view" in part.header else name: channel.pixels
        for part in parts
        for name, channel in part.channels.items()
    }
    return channels, dict(parts[0].header)


def with_mattes_by_id(channels):
    """Ids of equal coverage may rank either way, so each matte's pairs are sorted by id."""
    channels, mattes = dict(channels), defaultdict(list)
    for name in channels:
        if found := re.fullmatch(r"(.*Crypto\D+)\d\d(.*\.)[rb]", name):
            mattes[found.groups()].append(name)
    for ids in mattes.values():
        order = np.argsort([channels[name] for name in ids], axis=0)
        for names in (ids, [name[:-1] + {"r": "g", "b": "a"}[name[-1]] for name in ids]):
            ranked = np.take_along_axis(np.array([channels[name] for name in names]), order, 0)
            channels.update(zip(names, ranked, strict=True))
    return channels


def assert_same_channels(found, expected):
    assert found.keys() == expected.keys()
    found = with_mattes_by_id(found)
    for name, pixels in with_mattes_by_id(expected).items():
        np.testing.assert_allclose(found[name], pixels, rtol=1e-4, atol=1e-4, err_msg=name)
