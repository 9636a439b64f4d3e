"""What the first bytes of an image file say about it."""

from pathlib import Path

LENGTH = 16


def first_bytes(path: str | Path) -> bytes | None:
    """None if it cannot be read."""
    try:
        with open(path, "rb") as file:
            return file.read(LENGTH)
    except OSError:
        return None


def is_webp_with_alpha(start: bytes | None) -> bool:
    return start is not None and start[8:LENGTH] in {b"WEBPVP8X", b"WEBPVP8L"}


def is_avif(start: bytes | None) -> bool:
    return start is not None and start[4:11] == b"ftypavi"
