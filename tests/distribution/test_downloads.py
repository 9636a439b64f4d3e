"""Blender installs and updates Kiln from the folder of `make dist`, served on loopback."""

import functools
import http.server
import shlex
import subprocess
import threading
import zipfile

import pytest

from distribution.downloads import CHECKSUMS, extension_command, write_downloads
from launcher import Blender

TINY = (
    "import bpy; s = bpy.context.scene; s.render.resolution_percentage = 2;"
    "s.cycles.use_denoising = False; s.cycles.samples = 1"
)


@pytest.fixture
def address(tmp_path):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/index.json"
        server.shutdown()


def with_older_manifest(addon, version, folder):
    older = folder / addon.name.replace(version, "0.0.1")
    with zipfile.ZipFile(addon) as source, zipfile.ZipFile(older, "w") as target:
        for name in source.namelist():
            contents = source.read(name)
            if name == "blender_manifest.toml":
                contents = contents.replace(
                    f'\nversion = "{version}"'.encode(), b'\nversion = "0.0.1"'
                )
            target.writestr(name, contents)
    return older


def test_blender_installs_and_updates_from_a_server(
    blender_program, addon, library, address, tmp_path
):
    blender = Blender(blender_program.command, False, tmp_path / "profile")
    blender.profile.mkdir()
    program = shlex.split(blender.command)

    def run(*arguments):
        variables = blender.environment(no_proxy="127.0.0.1")
        done = subprocess.run(
            [*program, *arguments], env=variables, capture_output=True, text=True, check=False
        )
        return done.returncode, done.stdout + done.stderr

    def extension(*arguments):
        status, output = run("--online-mode", "--command", "extension", *arguments)
        assert status == 0, output

    def publish(release):
        command = [*program, "--factory-startup", "--command", "extension"]
        write_downloads(release, tmp_path / "served", command)

    def render():
        return run("-b", "--python-expr", TINY, "-E", "KILN", "-o", tmp_path / "f", "-f", "1")

    publish(with_older_manifest(addon, library.version, tmp_path))
    # With the other repositories cleared, Blender asks no server but this one.
    extension("repo-add", "studio", "--url", address, "--clear-all")
    extension("install", "--sync", "--enable", "kiln")
    # So it is in a Blender that was updated while it ran: the library is not the add-on's.
    assert "Restart Blender" in render()[1]
    assert not (tmp_path / "f0001.png").exists()

    publish(addon)
    extension("update", "--sync")
    status, output = render()
    assert (status, (tmp_path / "f0001.png").exists()) == (0, True), output


def test_the_folder_has_one_release_with_its_checksums(addon, library, tmp_path):
    (tmp_path / "kiln-0.0.1-linux_x64.zip").touch()
    (tmp_path / "notes.txt").touch()
    write_downloads(addon, tmp_path, extension_command())
    checked = subprocess.check_output(["sha256sum", "--check", CHECKSUMS], cwd=tmp_path, text=True)
    files = [line.removesuffix(": OK") for line in checked.splitlines()]
    assert [name.rpartition(".")[2] for name in files] == ["zip", "whl"]
    others = {CHECKSUMS, "index.json", "index.html", "notes.txt"}
    assert {path.name for path in tmp_path.iterdir()} == others | set(files)


def test_the_zip_credits_what_it_contains(package):
    credits = "".join((package / "lib" / name).read_text() for name in ("NOTICE", "LIBRARIES.txt"))
    for name in (
        "CLI11",
        "Niels Lohmann",
        "Yann Collet",
        "Pixar",
        "García Liñán",
        "MaterialX",
        "Hosek",
    ):
        assert name in credits
