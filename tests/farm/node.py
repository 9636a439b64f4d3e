"""A farm's node: Kiln unpacked into a read-only folder, and no profile, home or display."""

import os
import shlex
import subprocess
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
    channels = {name: c.pixels for part in parts for name, c in part.channels.items()}
    return channels, dict(parts[0].header)


def assert_same_channels(found, expected):
    assert found.keys() == expected.keys()
    for name, pixels in expected.items():
        np.testing.assert_allclose(found[name], pixels, rtol=1e-4, atol=1e-4, err_msg=name)
