"""Wraps samples of more than 8 bits as a PNG file, the one way to hand them over unconverted."""

import struct
import zlib

import numpy as np
from numpy.typing import NDArray

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_RGBA = 6


def _chunk(kind: bytes, data: bytes) -> bytes:
    checksum = zlib.crc32(data, zlib.crc32(kind))
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", checksum)


def sixteen_bit_png(rgba: NDArray[np.float32]) -> bytes:
    """Of samples from 0 to 1, bottom row first. It is not compressed."""
    height, width, _ = rgba.shape
    samples = np.rint(rgba[::-1].clip(0, 1) * 65535).astype(">u2")
    rows = np.pad(samples.reshape(height, -1).view(np.uint8), ((0, 0), (1, 0)))  # Filter 0: none.
    header = _chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 16, _RGBA, 0, 0, 0))
    data = _chunk(b"IDAT", zlib.compress(rows.tobytes(), 0))
    return b"".join((_SIGNATURE, header, data, _chunk(b"IEND", b"")))
