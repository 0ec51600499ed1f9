#!/usr/bin/env python3
"""Writes the sample models in assets/models, and the meshes of the sample arm. Lengths are metres, and Y is up."""
import math
from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path

Vec = tuple[float, float, float]
FOLDER = Path(__file__).resolve().parent.parent / "assets" / "models"
COLOURS = {"enamel": (0.83, 0.33, 0.27), "steel": (0.75, 0.77, 0.8), "dark": (0.25, 0.25, 0.28),
           "wood": (0.76, 0.56, 0.36), "plaster": (0.91, 0.87, 0.78), "tiles": (0.66, 0.36, 0.29),
           "brass": (0.9, 0.72, 0.33)}
PROP_COLOURS = {"pine": (0.8, 0.62, 0.4), "oak": (0.58, 0.4, 0.25), "iron": (0.33, 0.35, 0.39), "stone": (0.66, 0.67, 0.68),
                "sandstone": (0.82, 0.75, 0.62), "glaze": (0.33, 0.55, 0.75), "glass": (0.27, 0.55, 0.4),
                "paper": (0.93, 0.9, 0.8), "cloth": (0.72, 0.3, 0.28)}
ARM_COLOURS = {"shell": (0.9, 0.9, 0.88), "trim": (0.93, 0.5, 0.16), "metal": (0.36, 0.38, 0.42), "rubber": (0.16, 0.16, 0.18)}


def along(a: Vec, b: Vec, t: float) -> Vec:
    return (a[0] + b[0] * t, a[1] + b[1] * t, a[2] + b[2] * t)


def cross(a: Vec, b: Vec) -> Vec:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def unit(a: Vec) -> Vec:
    return along((0, 0, 0), a, 1 / math.hypot(*a))


class Model:
    def __init__(self) -> None:
        self.vertices: dict[Vec, int] = {}
        self.lines: list[str] = []

    def part(self, name: str, material: str) -> None:
        self.lines += [f"g {name}", f"usemtl {material}"]

    def face(self, corners: Sequence[Vec]) -> None:
        """Counter-clockwise. Corners that coincide count once."""
        places = [(round(x, 4) + 0.0, round(y, 4) + 0.0, round(z, 4) + 0.0) for x, y, z in corners]
        indices = dict.fromkeys(self.vertices.setdefault(place, len(self.vertices) + 1) for place in places)
        if len(indices) >= 3:
            self.lines.append("f " + " ".join(map(str, indices)))

    def loft(self, rings: Sequence[Sequence[Vec]], capped: bool = False) -> None:
        for lower, upper in zip(rings, rings[1:]):
            for i in range(len(lower)):
                self.face([lower[i - 1], lower[i], upper[i], upper[i - 1]])
        if capped:
            self.face(rings[0][::-1])
            self.face(rings[-1])

    def lathe(self, profile: Sequence[tuple[float, float]], segments: int = 28) -> None:
        angles = [math.tau * i / segments for i in range(segments)]
        self.loft([[(r * math.sin(a), y, r * math.cos(a)) for a in angles] for r, y in profile])

    def tube(self, path: Sequence[tuple[Vec, float]], closed: bool = False, segments: int = 12) -> None:
        """Through centres with radii. The path must never run along Z."""
        rings = []
        for i, (centre, radius) in enumerate(path):
            before, after = ((i - 1), (i + 1) % len(path)) if closed else (max(i - 1, 0), min(i + 1, len(path) - 1))
            tangent = unit(along(path[after][0], path[before][0], -1))
            u = unit(cross((0, 0, 1), tangent))
            v = cross(tangent, u)
            angles = (math.tau * k / segments for k in range(segments))
            rings.append([along(along(centre, u, radius * math.cos(a)), v, radius * math.sin(a)) for a in angles])
        self.loft(rings + rings[:1] if closed else rings, capped=not closed)

    def prism(self, outline: Sequence[tuple[float, float]], back: float, front: float) -> None:
        self.loft([[(x, y, z) for x, y in outline] for z in (back, front)], capped=True)

    def solid(self, boxes: Sequence[tuple[Vec, Vec]], holes: Sequence[tuple[Vec, Vec]] = ()) -> None:
        """The skin of some axis-aligned boxes, less some others."""
        cuts = [sorted({corner[axis] for box in [*boxes, *holes] for corner in box}) for axis in range(3)]

        def covers(group: Sequence[tuple[Vec, Vec]], cell: Sequence[int]) -> bool:
            return any(all(low[a] <= cuts[a][cell[a]] < high[a] for a in range(3)) for low, high in group)

        cells = [c for c in product(*(range(len(axis) - 1) for axis in cuts)) if covers(boxes, c) and not covers(holes, c)]
        for cell, axis, side in product(cells, range(3), (0, 1)):
            if tuple(c + (2 * side - 1) * (a == axis) for a, c in enumerate(cell)) in cells:
                continue
            corners = []
            for u, v in ((0, 0), (1, 0), (1, 1), (0, 1))[::2 * side - 1]:
                step = {axis: side, (axis + 1) % 3: u, (axis + 2) % 3: v}
                corners.append((cuts[0][cell[0] + step[0]], cuts[1][cell[1] + step[1]], cuts[2][cell[2] + step[2]]))
            self.face(corners)

    def write(self, path: Path) -> None:
        vertices = [f"v {x:g} {y:g} {z:g}" for x, y, z in self.vertices]
        header = ["# Written by tools/make_models.py.", "mtllib samples.mtl"]
        path.write_text("\n".join(header + vertices + self.lines) + "\n")


def kettle() -> Model:
    model = Model()
    model.part("body", "enamel")
    belly = [(0.2 + 0.42 * math.cos(a), 0.2 + 0.56 * math.sin(a)) for a in (math.radians(d) for d in range(-15, 90, 13))]
    model.lathe([(0, 0), (0.55, 0), *belly, (0, belly[-1][1])])
    model.tube([((0.48 + 0.5 * t, 0.28 + 0.15 * t + 0.36 * t * t, 0), 0.14 - 0.075 * t) for t in (i / 7 for i in range(8))])
    model.part("lid", "steel")
    model.lathe([(0, 0.74), (0.27, 0.74), (0.27, 0.77), (0.18, 0.81), (0.04, 0.83), (0.07, 0.88), (0.05, 0.92), (0, 0.93)])
    model.part("handle", "dark")
    arch = (math.radians(d) for d in range(-40, 221, 13))
    model.tube([((0.52 * math.cos(a), 0.98 + 0.56 * math.sin(a), 0), 0.055) for a in arch])
    return model


def chair() -> Model:
    model = Model()
    model.part("chair", "wood")
    legs = [((x, 0, z), (x + 0.05, 0.95 if z < 0 else 0.45, z + 0.05)) for x in (-0.22, 0.17) for z in (-0.22, 0.17)]
    slats = [((-0.22, y, -0.22), (0.22, y + 0.1, -0.17)) for y in (0.64, 0.85)]
    model.solid([*legs, *slats, ((-0.22, 0.42, -0.22), (0.22, 0.47, 0.25))])
    return model


def knot() -> Model:
    model = Model()
    model.part("trefoil", "brass")
    angles = [math.tau * i / 120 for i in range(120)]
    centres = [(math.sin(a) + 2 * math.sin(2 * a), math.cos(a) - 2 * math.cos(2 * a), -math.sin(3 * a)) for a in angles]
    model.tube([(along((0, 0.72, 0), centre, 0.21), 0.09) for centre in centres], closed=True)
    return model


def house() -> Model:
    model = Model()
    model.part("walls", "plaster")
    room, door, window = ((-2.3, 0, -1.8), (2.3, 2.6, 1.8)), ((-1.7, 0, 1.8), (-0.7, 2.1, 2)), ((0.3, 1, 1.8), (1.7, 2.1, 2))
    model.solid([((-2.5, 0, -2), (2.5, 2.6, 2))], [room, door, window])
    model.prism([(-2.48, 2.6), (2.48, 2.6), (0, 3.9)], -1.99, 1.99)
    model.part("window frame", "wood")
    model.solid([((0.22, 0.92, 1.9), (1.78, 2.18, 2.06))], [((0.32, 1.02, 1.9), (1.68, 2.08, 2.06))])
    model.part("roof", "tiles")
    model.prism([(-2.85, 2.4), (0, 3.89), (2.85, 2.4), (2.85, 2.58), (0, 4.08), (-2.85, 2.58)], -2.25, 2.25)
    return model


def crate() -> Model:
    model = Model()
    model.part("frame", "oak")
    panels = [((-0.4, 0.09, -0.31), (0.4, 0.71, 0.31)), ((-0.31, 0, -0.31), (0.31, 0.8, 0.31)), ((-0.31, 0.09, -0.4), (0.31, 0.71, 0.4))]
    model.solid([((-0.4, 0, -0.4), (0.4, 0.8, 0.4))], panels)
    model.part("boards", "pine")
    model.solid([((-0.365, 0.035, -0.365), (0.365, 0.765, 0.365))])
    model.part("braces", "oak")
    for back in (-0.39, 0.365):
        model.prism([(-0.31, 0.09), (-0.25, 0.09), (0.31, 0.65), (0.31, 0.71), (0.25, 0.71), (-0.31, 0.15)], back, back + 0.025)
    return model


def barrel() -> Model:
    def radius(height: float) -> float:
        return 0.28 + 0.08 * math.sin(math.pi * height / 0.9)

    model = Model()
    model.part("staves", "oak")
    staves = [(radius(0.1 * i), 0.1 * i) for i in range(10)]
    model.lathe([(0, 0.03), (0.255, 0.03), (0.255, 0), *staves, (0.255, 0.9), (0.255, 0.87), (0, 0.87)], 16)
    model.part("hoops", "iron")
    for low in (0.08, 0.28, 0.57, 0.77):
        high = low + 0.05
        model.lathe([(radius(low) - 0.01, low), (radius(low) + 0.01, low), (radius(high) + 0.01, high), (radius(high) - 0.01, high)], 16)
    return model


def table() -> Model:
    model = Model()
    model.part("top", "pine")
    model.solid([((-0.7, 0.71, z), (0.7, 0.76, z + 0.22)) for z in (-0.4475, -0.2225, 0.0025, 0.2275)])
    model.part("frame", "oak")
    legs = [((x, 0, z), (x + 0.08, 0.71, z + 0.08)) for x in (-0.63, 0.55) for z in (-0.39, 0.31)]
    model.solid([*legs, ((-0.62, 0.66, -0.38), (0.62, 0.71, 0.38))])
    return model


def bench() -> Model:
    model = Model()
    model.part("ends", "stone")
    model.solid([((x, 0, -0.22), (x + 0.14, 0.4, 0.22)) for x in (-0.72, 0.58)] + [((x, 0.4, -0.22), (x + 0.14, 0.9, -0.15)) for x in (-0.72, 0.58)])
    model.part("slats", "pine")
    seat = [((-0.85, 0.4, z), (0.85, 0.45, z + 0.115)) for z in (-0.12, 0.005, 0.13)]
    model.solid(seat + [((-0.85, y, -0.15), (0.85, y + 0.125, -0.12)) for y in (0.49, 0.635, 0.78)])
    return model


def stairs() -> Model:
    model = Model()
    model.part("steps", "stone")
    model.solid([((-0.7, 0, -1.12), (0.7, 0.18 * (i + 1), 1.12 - 0.28 * i)) for i in range(8)])
    model.part("treads", "sandstone")
    model.solid([((-0.72, 0.18 * i + 0.15, 0.84 - 0.28 * i), (0.72, 0.18 * i + 0.185, 1.14 - 0.28 * i)) for i in range(8)])
    return model


def doorway() -> Model:
    model = Model()
    model.part("wall", "sandstone")
    door = ((-0.6, 0, -0.3), (0.6, 2.2, 0.3))
    model.solid([((-1.5, 0, -0.15), (1.5, 3, 0.15))], [door])
    model.part("trim", "stone")
    model.solid([((-1.5, 0, -0.19), (1.5, 0.25, 0.19)), ((-1.5, 2.82, -0.19), (1.5, 3.01, 0.19))], [((-0.74, 0, -0.3), (0.74, 1, 0.3))])
    model.part("frame", "oak")
    model.solid([((-0.74, 0, -0.19), (0.74, 2.34, 0.19))], [((-0.59, 0, -0.3), (0.59, 2.19, 0.3))])
    return model


def mug() -> Model:
    model = Model()
    model.part("mug", "glaze")
    model.lathe([(0, 0), (0.038, 0), (0.042, 0.004), (0.042, 0.1), (0.038, 0.1), (0.038, 0.007), (0, 0.007)], 24)
    handle = (math.radians(d) for d in range(-90, 91, 18))
    model.tube([((0.041 + 0.042 * math.cos(a), 0.052 + 0.034 * math.sin(a), 0), 0.005) for a in handle], segments=8)
    return model


def bottle() -> Model:
    model = Model()
    model.part("bottle", "glass")
    model.lathe([(0, 0), (0.04, 0), (0.046, 0.008), (0.046, 0.12), (0.04, 0.15), (0.024, 0.19), (0.016, 0.22), (0.015, 0.25), (0, 0.25)], 20)
    model.part("label", "paper")
    model.lathe([(0.0465, 0.035), (0.0465, 0.1)], 20)
    model.part("seal", "cloth")
    model.lathe([(0, 0.24), (0.017, 0.24), (0.017, 0.265), (0, 0.265)], 20)
    return model


def arc(height: float, radius: float, first: int, last: int) -> list[tuple[float, float]]:
    """Round a point of the Y axis, from one angle in degrees to another."""
    return [(radius * math.cos(a), height + radius * math.sin(a)) for a in map(math.radians, range(first, last + 1, 15))]


def fork(model: Model, root: tuple[float, float], hub: tuple[float, float], inner: float, outer: float) -> None:
    """Two cheeks that hold a joint about Z. `root` and `hub` are each a height and a half width."""
    outline = [(-root[1], root[0]), (root[1], root[0]), *arc(*hub, 0, 180)]
    model.part("cheeks", "shell")
    for back, front in ((-outer, -inner), (inner, outer)):
        model.prism(outline, back, front)
    model.part("caps", "trim")
    for back, front in ((-outer - 0.004, -outer), (outer, outer + 0.004)):
        model.prism(arc(hub[0], 0.7 * hub[1], 0, 345), back, front)


def base() -> Model:
    model = Model()
    model.part("flange", "metal")
    model.lathe([(0, 0), (0.12, 0), (0.12, 0.014), (0, 0.014)], 36)
    model.part("housing", "shell")
    model.lathe([(0, 0.014), (0.09, 0.014), (0.082, 0.09), (0.076, 0.1), (0, 0.1)], 36)
    return model


def turret() -> Model:
    model = Model()
    model.part("table", "trim")
    model.lathe([(0, 0.002), (0.076, 0.002), (0.076, 0.024), (0, 0.024)], 36)
    fork(model, (0.024, 0.044), (0.11, 0.044), 0.04, 0.058)
    return model


def upper_arm() -> Model:
    model = Model()
    model.part("beam", "shell")
    model.prism([*arc(0, 0.042, 180, 360), (0.032, 0.24), (-0.032, 0.24)], -0.037, 0.037)
    fork(model, (0.24, 0.032), (0.32, 0.032), 0.025, 0.037)
    return model


def forearm() -> Model:
    model = Model()
    model.part("hub", "metal")
    model.prism([*arc(0, 0.03, 180, 360), (0.022, 0.07), (-0.022, 0.07)], -0.022, 0.022)
    model.part("tube", "shell")
    model.lathe([(0, 0.06), (0.022, 0.06), (0.031, 0.09), (0.028, 0.24), (0, 0.24)])
    return model


def wrist() -> Model:
    model = Model()
    model.part("ring", "trim")
    model.lathe([(0, 0.002), (0.032, 0.002), (0.032, 0.016), (0, 0.016)])
    fork(model, (0.016, 0.02), (0.06, 0.02), 0.015, 0.024)
    return model


def palm() -> Model:
    model = Model()
    model.part("hub", "metal")
    model.prism([*arc(0, 0.018, 180, 360), (0.014, 0.04), (-0.014, 0.04)], -0.013, 0.013)
    model.part("rail", "shell")
    model.prism([(-0.018, 0.04), (0.018, 0.04), (0.022, 0.05), (0.022, 0.07), (-0.022, 0.07), (-0.022, 0.05)], -0.06, 0.06)
    return model


def finger() -> Model:
    model = Model()
    model.part("finger", "metal")
    model.solid([((-0.011, 0.001, -0.024), (0.011, 0.014, -0.004)), ((-0.011, 0.014, -0.024), (0.011, 0.04, -0.015)),
                 ((-0.011, 0.04, -0.024), (0.011, 0.049, -0.004)), ((-0.011, 0.049, -0.012), (0.011, 0.075, -0.004))])
    model.part("pad", "rubber")
    model.solid([((-0.01, 0.047, -0.004), (0.01, 0.074, -0.001))])
    return model


def write_all(folder: Path, colours: dict[str, Vec], makers: Sequence[Callable[[], Model]]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "samples.mtl").write_text("".join(f"newmtl {name}\nKd {r} {g} {b}\n" for name, (r, g, b) in colours.items()))
    for make in makers:
        make().write(folder / f"{make.__name__}.obj")


def main() -> None:
    write_all(FOLDER, COLOURS, (kettle, chair, knot, house))
    write_all(FOLDER / "props", PROP_COLOURS, (crate, barrel, table, bench, stairs, doorway, mug, bottle))
    write_all(FOLDER.parent / "robots" / "sample_arm" / "meshes", ARM_COLOURS, (base, turret, upper_arm, forearm, wrist, palm, finger))


if __name__ == "__main__":
    main()
