"""Where the source code of a library comes from. Each kind unpacks itself into an empty folder."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from setup.debian_root import download
from setup.toolbox import SetupError, output_of, pip, provide, run
from windows.root import launcher


def _only_folder(folder: Path) -> Path:
    return next(path for path in folder.iterdir() if path.is_dir())


def _apt(*arguments: str) -> list[str | Path]:
    """apt, with the root's list of source packages."""
    root = launcher().parent
    listed = root / "etc/apt/sources.list.d/sources.list"
    options = ["-qq", "-oAPT::Sandbox::User=root"]
    if not any((root / "var/lib/apt/lists").glob("*_Sources*")):
        listed.write_text((root / "etc/apt/sources.list").read_text().replace("deb ", "deb-src "))
        run(launcher(), "apt-get", *options, "update")
    return ["apt-get", *options, *arguments]


@dataclass(frozen=True)
class Debian:
    """A source package of Debian 13, with its patches, which mend the codecs' known holes."""

    package: str

    def unpack(self, folder: Path) -> Path:
        run(launcher(), "--chdir", folder, *_apt("source", self.package))
        return _only_folder(folder)


@dataclass(frozen=True)
class DebianOriginal:
    """The same without the patches, where they only fit the library to Debian."""

    package: str

    def unpack(self, folder: Path) -> Path:
        listing = output_of(launcher(), *_apt("source", "--print-uris", self.package))
        found = re.search(r"^'(\S+)' (\S+\.orig\.tar\.\w+) \d+ SHA256:(\w+)", listing, re.MULTILINE)
        if not found:
            raise SetupError(f"Debian lists no source of {self.package}")
        address, name, checksum = found.groups()
        (folder / name).write_bytes(download(address, checksum))
        shutil.unpack_archive(folder / name, folder)
        return _only_folder(folder)


@dataclass(frozen=True)
class PyPI:
    """The source archive of a library's Python package, where Debian's release is too old."""

    package: str
    version: str

    def unpack(self, folder: Path) -> Path:
        def fetch(kept: Path) -> None:
            wanted = ("--no-binary", self.package, f"{self.package}=={self.version}")
            run(*pip("download", "--quiet", "--no-deps", "-d", kept, *wanted))

        kept = provide(f"windows-libraries/source-{self.package}-{self.version}", fetch)
        shutil.unpack_archive(next(kept.glob("*.tar.gz")), folder)
        return _only_folder(folder)
