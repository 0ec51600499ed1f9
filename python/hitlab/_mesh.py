from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._checks import AnyPath, Floats, Integers, existing, finite, mesh_arrays


class Mesh(NamedTuple):
    """A triangle mesh, which need not be watertight or manifold. It unpacks into a call, as in fit(*mesh)."""

    vertices: Floats
    """(n, 3)"""
    triangles: Integers
    """(m, 3), counter-clockwise seen from outside."""


class Geodesic(NamedTuple):
    length: float
    path: Floats
    """(n, 3), with a point on each edge that it crosses."""


def mesh_from_bytes(vertices: bytearray, triangles: bytearray) -> Mesh:
    return Mesh(np.frombuffer(vertices, np.float64).reshape(-1, 3), np.frombuffer(triangles, np.int32).reshape(-1, 3))


def load_mesh(path: AnyPath, *, unit: float = 1.0, up: Literal["x", "y", "z"] = "y") -> Mesh:
    """Reads an OBJ, STL, PLY, glTF, FBX, DAE or URDF as one mesh. `unit` scales it, and `up` is the axis that becomes Y."""
    return mesh_from_bytes(*_core.load_mesh(existing(path), unit, up))


def geodesic(vertices: ArrayLike, triangles: ArrayLike, start: ArrayLike, end: ArrayLike) -> Geodesic:
    """Returns the exact shortest path on a mesh, between the surface points nearest to `start` and `end`."""
    ends = np.stack([finite("start", start, 3), finite("end", end, 3)])
    length, points = _core.geodesic(*mesh_arrays(vertices, triangles), ends)
    return Geodesic(length, np.frombuffer(points, np.float64).reshape(-1, 3))
