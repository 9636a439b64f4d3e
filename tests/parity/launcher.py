"""Starts Blender, as a program or as a Python module, in a profile of its own."""

import functools
import os
import shlex
import subprocess
import zipfile
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Blender:
    command: str
    is_module: bool  # `command` is a Python that has bpy.
    profile: Path

    def install(self, addon: Path) -> None:
        with zipfile.ZipFile(addon) as archive:
            archive.extractall(self.profile / "extensions/user_default/kiln")

    def environment(self, **variables: str) -> dict[str, str]:
        return os.environ | {"BLENDER_USER_RESOURCES": str(self.profile)} | variables

    def script_command(self, script: Path, *arguments: object) -> list[str]:
        flags = ["-b", "-Y", "--factory-startup", "--python-exit-code", "1", "-P"]
        flags = [] if self.is_module else flags
        return [*shlex.split(self.command), *flags, str(script), "--", *map(str, arguments)]

    def run(
        self, script: Path, *arguments: object, timeout: float = 600, **variables: str
    ) -> subprocess.CompletedProcess[str]:
        """Runs a script in the background. Both output streams come back as `stdout`."""
        return subprocess.run(
            self.script_command(script, *arguments),
            env=self.environment(**variables),
            timeout=timeout,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            check=False,
        )

    @functools.cached_property
    def version(self) -> str:
        ask = (
            ["-c", "import bpy; print(bpy.app.version_string)"] if self.is_module else ["--version"]
        )
        command = [*shlex.split(self.command), *ask]
        return subprocess.check_output(command, env=self.environment(), text=True).splitlines()[0]
