import json
import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from . import _core
from ._checks import AnyPath, Floats, Integers, existing, mesh_arrays, numbers, require_finite, options
from ._mesh import Mesh, mesh_from_bytes


class Sphere(NamedTuple):
    center: Floats
    radius: float


class Capsule(NamedTuple):
    """`a` and `b` are the centres of its caps."""

    a: Floats
    b: Floats
    radius: float


class Cylinder(NamedTuple):
    a: Floats
    b: Floats
    radius: float


class Box(NamedTuple):
    center: Floats
    size: Floats
    """The full size."""
    rotation: Floats = np.array([0.0, 0.0, 0.0, 1.0])
    """A quaternion: x, y, z, w."""


class Hull(NamedTuple):
    """A convex hull. Its triangles follow from its vertices, so they may be left out."""

    vertices: Floats
    triangles: Integers = np.empty((0, 3), np.int32)


Part = Sphere | Capsule | Cylinder | Box | Hull | Mesh
PART_TYPES: dict[str, Any] = {kind.__name__.lower(): kind for kind in (Sphere, Capsule, Cylinder, Box, Hull, Mesh)}


def part_json(part: Part) -> dict[str, Any]:
    if not isinstance(part, tuple(PART_TYPES.values())):
        raise TypeError(f"a part must be a Sphere, Capsule, Cylinder, Box, Hull or Mesh, and is a {type(part).__name__}")
    fields = {name: require_finite(name, numbers(name, value)).tolist() for name, value in part._asdict().items()}
    if isinstance(part, Hull):
        del fields["triangles"]
    return {"type": type(part).__name__.lower(), **fields}


class Collider:
    """An immutable compound of parts that are hit as one object. It pickles and compares as the text of its file."""

    report: dict[str, Any] | None = None
    """What `hitlab fit` prints, if `fit` made this collider."""

    def __init__(self, parts: Iterable[Part]) -> None:
        self._text = _core.Collider.parse(json.dumps({"version": 2, "parts": [part_json(part) for part in parts]})).text()

    @staticmethod
    def from_json(text: str) -> "Collider":
        """Parses the text of a collider file."""
        collider = Collider.__new__(Collider)
        collider._text = text
        collider._native  # Bad text is refused now, and not at the first use.
        return collider

    def to_json(self) -> str:
        return self._text

    @cached_property
    def _native(self) -> _core.Collider:
        return _core.Collider.parse(self._text)

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        parts = []
        for index, stored in enumerate(json.loads(self._native.text())["parts"]):
            kind = PART_TYPES[stored["type"]]
            if kind in (Hull, Mesh):
                parts.append(kind(*self._mesh_of(index, 0)))
            else:
                parts.append(kind(**{name: float(stored[name]) if name == "radius" else np.array(stored[name], np.float64)
                                     for name in kind._fields if name in stored}))
        return tuple(parts)

    def meshes(self, segments: int = 32) -> list[Mesh]:
        """Returns a mesh for each part. Round parts get `segments` around their axis, which must be a multiple of 4."""
        if not (4 <= segments <= 1024 and segments % 4 == 0):
            raise ValueError(f"segments must be a multiple of 4 from 4 to 1024, and is {segments}")
        return [self._mesh_of(index, segments) for index in range(len(self))]

    def _mesh_of(self, index: int, segments: int) -> Mesh:
        return mesh_from_bytes(*self._native.part_mesh(index, segments))

    def save(self, path: AnyPath) -> None:
        """Writes a collider file, which the commands and the window read."""
        _core.save(os.fsencode(path), self._text)

    def export(self, path: AnyPath, to: str, *, mesh: Mesh | None = None, name: str = "",
               up: Literal["x", "y", "z"] = "y", mass: float | None = None, density: float | None = None, free: bool = False,
               body: Literal["static", "moving", "trigger"] | None = None, friction: float | None = None,
               bounciness: float | None = None, layer: int | None = None) -> list[str]:
        """Writes the collider for an engine as `hitlab export` does, and returns notes on what had to be converted.

        `to` is a format of that command, such as "godot" or "mjcf". `mesh` is the collider's model,
        which gives the inertia. `up` is the up axis of both.
        """
        model = None if mesh is None else _core.Collider.surface(*mesh_arrays(*mesh))
        given = options(to=to, name=name or None, mass=mass, density=density, free=bool(free), body=body, friction=friction,
                        bounciness=bounciness, layer=layer)
        return self._native.export(model, up, [("--output", os.fsencode(path)), *given])

    def __len__(self) -> int:
        return len(self.parts)

    def __iter__(self) -> Iterator[Part]:
        return iter(self.parts)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Collider) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)

    def __reduce__(self) -> tuple[Any, ...]:
        return Collider.from_json, (self._text,), {"report": self.report}

    def __repr__(self) -> str:
        return f"<Collider of {', '.join(type(part).__name__ for part in self) or 'no parts'}>"


def load_collider(path: AnyPath) -> Collider:
    """Reads a collider file, or an OBJ whose groups are convex pieces, as CoACD writes it."""
    return Collider.from_json(_core.load_collider(existing(path)))
