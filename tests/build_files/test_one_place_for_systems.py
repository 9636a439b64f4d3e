"""What differs between Linux and Windows is in engine/base, in a folder for each."""

import re

from checks.style import ROOT, files

OF_A_SYSTEM = re.compile(
    r"#\s*include <(sys/.*|unistd|fcntl|dlfcn|poll|pwd|sched|malloc|strings|pthread|windows)\.h>"
    r"|\b(_WIN32|_WIN64|__linux__|_MSC_VER|getenv)\b"
    r'|"/(proc|sys|dev|tmp)\b'
    # On Windows they fail for long paths and shares, and engine/base/paths.h has others.
    r"|\b(fs|filesystem)::(?!path\b)\w+\("
)
# The modules link no part of the engine, and are handed paths that suit them.
ALLOWED = re.compile(r"engine/base/(linux|windows)/|engine/image/module/color\.cpp")


def test_no_other_code_knows_a_system():
    sources = files(*(f"{top}/*.{kind}" for top in ("engine", "plugin") for kind in ("h", "cpp")))
    knowing = [str(name) for name in sources if OF_A_SYSTEM.search((ROOT / name).read_text())]
    assert "engine/base/linux/spawn.cpp" in knowing
    assert [name for name in knowing if not ALLOWED.match(name)] == []
