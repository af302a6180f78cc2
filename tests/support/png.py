"""Writes PNG files in the forms that optimisers choose."""

import struct
import zlib

GREY, RGB, PALETTE, RGBA = 0, 2, 3, 6
# The first column and row of each pass, and its steps.
ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def grey_png(rows, kind, depth=8, interlaced=False, size=None):
    """`rows` has levels from 0 to 255. `size` is what the header claims."""
    def pixel(level):
        channels = {GREY: [level], PALETTE: [255 - level], RGB: [level] * 3, RGBA: [level] * 3 + [255]}[kind]
        return b"".join(bytes([channel]) * (depth // 8) for channel in channels)

    lines = [row[x::across] for x, y, across, down in (ADAM7 if interlaced else [(0, 0, 1, 1)]) for row in rows[y::down]]
    data = b"".join(b"\0" + b"".join(map(pixel, line)) for line in lines if line)
    header = struct.pack(">IIBBBBB", *(size or (len(rows[0]), len(rows))), depth, kind, 0, 0, interlaced)
    palette = chunk(b"PLTE", bytes(255 - at // 3 for at in range(768))) if kind == PALETTE else b""
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + palette + chunk(b"IDAT", zlib.compress(data)) + chunk(b"IEND", b"")


def size_of(path):
    return struct.unpack(">II", path.read_bytes()[16:24])
