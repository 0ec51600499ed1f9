#!/usr/bin/env python3
"""Writes the pictures in assets: the sprites of the draw order sample, and the program's icon."""
import math
import struct
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

ASSETS = Path(__file__).resolve().parent.parent / "assets"
# The signed distance from a shape, in a square from -1 to 1 with y upward.
Shape = Callable[[float, float], float]
# Shapes with their colours, from the back to the front.
Picture = Sequence[tuple[Shape, int]]


def stroke(ax: float, ay: float, bx: float, by: float, radius: float) -> Shape:
    def distance(x: float, y: float) -> float:
        along = ((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / max((bx - ax) ** 2 + (by - ay) ** 2, 1e-9)
        t = min(max(along, 0), 1)
        return math.hypot(x - ax - t * (bx - ax), y - ay - t * (by - ay)) - radius
    return distance


def disc(x: float, y: float, radius: float) -> Shape:
    return stroke(x, y, x, y, radius)


def rim(shape: Shape, width: float) -> Shape:
    return lambda x, y: abs(shape(x, y)) - width / 2


def polygon(*corners: tuple[float, float]) -> Shape:
    """Convex, and counter-clockwise."""
    edges = list(zip(corners, corners[1:] + corners[:1]))
    return lambda x, y: max(((x - a[0]) * (b[1] - a[1]) - (y - a[1]) * (b[0] - a[0])) / math.dist(a, b) for a, b in edges)


def tile(x: float, y: float) -> float:
    return math.hypot(max(abs(x) - 0.6, 0), max(abs(y) - 0.6, 0)) - 0.34


def pixel(picture: Picture, x: float, y: float, side: int) -> bytes:
    colour, cover = [float(c) for c in picture[0][1].to_bytes(3, "big")], 0.0
    for shape, hexadecimal in picture:
        alpha = min(max(0.5 - shape(x, y) * side / 2, 0), 1)
        cover += alpha * (1 - cover)
        if alpha > 0:
            colour = [old + (new - old) * alpha / cover for old, new in zip(colour, hexadecimal.to_bytes(3, "big"))]
    return bytes(round(value) for value in (*colour, cover * 255))


def png_row(pictures: Sequence[Picture], side: int) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    steps = [(2 * i + 1) / side - 1 for i in range(side)]
    rows = b"".join(b"\0" + b"".join(pixel(each, x, -y, side) for each in pictures for x in steps) for y in steps)
    header = struct.pack(">IIBBBBB", side * len(pictures), side, 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows, 9)) + chunk(b"IEND", b"")


def ico(picture: Picture, sides: Sequence[int]) -> bytes:
    """Windows' icon file: a list of sizes, in which 0 stands for 256, and then a PNG of each."""
    images = [png_row([picture], side) for side in sides]
    listing = struct.pack("<HHH", 0, 1, len(sides))
    offset = len(listing) + 16 * len(sides)
    for side, image in zip(sides, images):
        listing += struct.pack("<BBBBHHII", side % 256, side % 256, 0, 0, 1, 32, len(image), offset)
        offset += len(image)
    return listing + b"".join(images)


def main() -> None:
    shield = polygon((0, -0.8), (0.62, -0.25), (0.62, 0.55), (0, 0.78), (-0.62, 0.55), (-0.62, -0.25))
    (ASSETS / "textures" / "items.png").write_bytes(png_row([
        [(lambda x, y: -1, 0xffffff)],
        [(polygon((-0.22, -0.42), (0.7, 0.5), (0.76, 0.76), (0.5, 0.7), (-0.42, -0.22)), 0xd5deea),
         (stroke(-0.35, -0.35, -0.68, -0.68, 0.09), 0x9a6a3f), (stroke(-0.56, -0.1, -0.1, -0.56, 0.08), 0xf0c350)],
        [(shield, 0x4c8be0), (stroke(0, -0.7, 0, 0.7, 0.06), 0xd5deea), (rim(shield, 0.12), 0xd5deea)],
        [(disc(0, -0.25, 0.56), 0xcfe2f0), (stroke(0, 0, 0, 0.5, 0.2), 0xcfe2f0), (disc(0, -0.25, 0.46), 0xef5560),
         (stroke(-0.14, 0.66, 0.14, 0.66, 0.13), 0x9a6a3f), (disc(-0.18, -0.08, 0.1), 0xffb3b8)],
        [(polygon((0, -0.72), (0.76, 0.2), (0.42, 0.6), (-0.42, 0.6), (-0.76, 0.2)), 0x35b892),
         (polygon((0, -0.72), (0.32, 0.2), (0, 0.6), (-0.32, 0.2)), 0x7be8c4)],
        [(rim(disc(-0.36, 0.36, 0.29), 0.17), 0xf0c350), (stroke(-0.14, 0.14, 0.64, -0.64, 0.09), 0xf0c350),
         (stroke(0.3, -0.3, 0.5, -0.1, 0.08), 0xf0c350), (stroke(0.54, -0.54, 0.74, -0.34, 0.08), 0xf0c350)],
        [(disc(0, 0, 0.66), 0xf0c350), (rim(disc(0, 0, 0.47), 0.08), 0xc2922c), (stroke(0, -0.2, 0, 0.2, 0.07), 0xc2922c)],
        [(polygon(*((0.7 * math.cos(math.tau * i / 6), 0.7 * math.sin(math.tau * i / 6)) for i in range(6))), 0xb48df2)],
    ], 64))
    icon: Picture = [
        (tile, 0x1f2633), (disc(0.2, -0.2, 0.46), 0x1f4a5c), (rim(disc(0.2, -0.2, 0.46), 0.07), 0x3fd9f0),
        (stroke(-0.66, 0.66, -0.13, 0.13, 0.045), 0xff4548), (disc(-0.125, 0.125, 0.17), 0xffffff),
        (disc(-0.125, 0.125, 0.12), 0xff4548)]
    (ASSETS / "desktop" / "hitlab.png").write_bytes(png_row([icon], 256))
    (ASSETS / "desktop" / "hitlab.ico").write_bytes(ico(icon, (16, 24, 32, 48, 64, 256)))


if __name__ == "__main__":
    main()
