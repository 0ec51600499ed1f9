"""Validates arguments, and converts them to the types that the C++ module takes."""
import math
import os
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int32]
AnyPath = str | os.PathLike[str]


def numbers(name: str, values: ArrayLike) -> NDArray[Any]:
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name} must be an array with rows of one length") from error
    if array.dtype.kind not in "iuf":
        raise TypeError(f"{name} must hold real numbers, and has the type {array.dtype}")
    return array


def floats(name: str, values: ArrayLike, *shape: int | None) -> Floats:
    """Returns a contiguous float64 array. None in `shape` allows any length."""
    array = numbers(name, values)
    if array.ndim != len(shape) or any(wanted not in (None, length) for wanted, length in zip(shape, array.shape)):
        raise ValueError(f"{name} must have the shape {str(shape).replace('None', 'n')}, and has {array.shape}")
    return np.require(array, np.float64, ["C", "A"])


def require_finite(name: str, array: Floats) -> Floats:
    if not np.isfinite(array).all():
        place = np.argwhere(~np.isfinite(array))[0]
        what = "NaN" if np.isnan(array[tuple(place)]) else "infinite"
        raise ValueError(f"{name} must be finite, and {name}{place.tolist() or ''} is {what}")
    return array


def finite(name: str, values: ArrayLike, *shape: int | None) -> Floats:
    return require_finite(name, floats(name, values, *shape))


def mesh_arrays(vertices: ArrayLike, triangles: ArrayLike) -> tuple[Floats, Integers]:
    points = finite("vertices", vertices, None, 3)
    corners = numbers("triangles", triangles)
    if corners.size == 0:
        raise ValueError("triangles is empty, and a mesh needs at least one")
    if corners.ndim != 2 or corners.shape[1] != 3:
        raise ValueError(f"triangles must have the shape (n, 3), and has {corners.shape}")
    if corners.dtype.kind == "f":
        raise TypeError(f"triangles must hold integers, and has the type {corners.dtype}")
    if corners.min() < 0 or corners.max() >= len(points):
        place = np.argwhere((corners < 0) | (corners >= len(points)))[0]
        raise ValueError(f"triangles{place.tolist()} is {corners[tuple(place)]}, out of range for {len(points)} vertices")
    return points, np.require(corners, np.int32, ["C", "A"])


def length(name: str, value: float) -> float:
    if not (math.isfinite(value) and value >= 0):
        raise ValueError(f"{name} must be a length of 0 or more, and is {value}")
    return value


def options(**values: object) -> list[tuple[str, str | bytes]]:
    """Spells keywords as the command line does, so that both pass the same checks. None and False are left out."""
    spelled: list[tuple[str, str | bytes]] = []
    for keyword, value in values.items():
        if value is not None and value is not False:
            spelled.append(("--" + keyword.rstrip("_").replace("_", "-"), "" if value is True else str(value)))
    return spelled


def existing(path: AnyPath) -> bytes:
    """Raises FileNotFoundError as open() does."""
    os.stat(path)
    return os.fsencode(path)
