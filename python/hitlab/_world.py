import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._checks import AnyPath, Floats, Integers, existing, finite, floats, length, mesh_arrays, numbers, require_finite
from ._collider import Collider
from ._mesh import Mesh

IGNORE_RAYCAST = 2
LAYERS = range(32)
NO_ROTATION = (0.0, 0.0, 0.0, 1.0)


class Instance(NamedTuple):
    """A collider or a mesh with a transform. Instances of the same shape share its memory."""

    shape: Collider | Mesh
    matrix: ArrayLike = np.eye(4)
    """(4, 4), with the position in its last column."""
    layer: int = 0


class Hits(NamedTuple):
    """Holds a row for each ray. A miss has the distance inf, NaN for its point and normal, and -1 for the rest."""

    distance: Floats
    point: Floats
    normal: Floats
    object: Integers
    part: Integers

    @property
    def hit(self) -> NDArray[np.bool_]:
        return self.object >= 0


def native_shape(shape: Collider | Mesh) -> _core.Collider:
    if isinstance(shape, Collider):
        return shape._native
    if not isinstance(shape, tuple) or len(shape) != 2:
        raise TypeError(f"an object must be a Collider, a Mesh or an Instance, and is a {type(shape).__name__}")
    return _core.Collider.surface(*mesh_arrays(*shape))


def rows(name: str, values: ArrayLike) -> Floats:
    array = numbers(name, values)
    return floats(name, array[np.newaxis] if array.shape == (3,) else array, None, 3)


def layer_mask(layers: Iterable[int] | None) -> int:
    chosen = set(LAYERS) - {IGNORE_RAYCAST} if layers is None else set(layers)
    if not chosen <= set(LAYERS):
        raise ValueError(f"layers must be from 0 to 31, and are {sorted(chosen)}")
    return sum(1 << int(layer) for layer in chosen)


def swept_shape(radius: float, height: float | None, size: ArrayLike | None, rotation: ArrayLike) -> list[float]:
    """Returns the shape as a box's half extents, a convex radius and a quaternion."""
    quaternion = finite("rotation", rotation, 4)
    if not quaternion.any():
        raise ValueError("a rotation of zeros is none; no rotation is (0, 0, 0, 1)")
    if size is None:
        core = max(length("height", height or 0.0) / 2 - length("radius", radius), 0.0)
        return [0.0, core, 0.0, radius, *quaternion]
    if radius != 0 or height is not None:
        raise ValueError("give size for a box, or radius and height for a capsule, and not both")
    return [*(length("size", side) / 2 for side in finite("size", size, 3)), 0.0, *quaternion]


class World:
    """Objects to cast against, with Unity's query rules. An object's id is its index in the list. It is thread-safe."""

    def __init__(self, objects: Iterable[Collider | Mesh | Instance]) -> None:
        if isinstance(objects, Collider | Mesh | Instance):
            objects = [objects]
        instances = [each if isinstance(each, Instance) else Instance(each) for each in objects]
        shapes = {id(each.shape): each.shape for each in instances}
        natives = {key: native_shape(shape) for key, shape in shapes.items()}
        matrices = np.array([finite("matrix", each.matrix, 4, 4) for each in instances]).reshape(-1, 4, 4)
        if not (matrices[:, 3] == (0, 0, 0, 1)).all():
            raise ValueError("the last row of a matrix must be 0, 0, 0, 1; the position goes in its last column")
        self._native = _core.World.of([natives[id(each.shape)] for each in instances], matrices[:, :3].copy(),
                                      [each.layer for each in instances])

    @staticmethod
    def load(path: AnyPath, *, split: bool = False) -> "World":
        """Loads a scene or a model. With `split`, each node of a model, or each link of a robot, is an object."""
        world = World.__new__(World)
        world._native = _core.World.load(existing(path), split)
        return world

    @property
    def names(self) -> list[str]:
        """The names of the objects, if the world was loaded from a file."""
        return self._native.names

    def raycast(self, origins: ArrayLike, directions: ArrayLike, max_distance: ArrayLike = math.inf, *,
                layers: Iterable[int] | None = None, backfaces: bool = False, from_inside: bool = False,
                threads: int = 0) -> Hits:
        """Returns each ray's nearest hit. Each of the first three arguments is one value, or has a row for each ray."""
        return self.sweep(origins, directions, max_distance, layers=layers, backfaces=backfaces, from_inside=from_inside,
                          threads=threads)

    def sweep(self, origins: ArrayLike, directions: ArrayLike, max_distance: ArrayLike = math.inf, *, radius: float = 0.0,
              height: float | None = None, size: ArrayLike | None = None, rotation: ArrayLike = NO_ROTATION,
              layers: Iterable[int] | None = None, backfaces: bool = False, from_inside: bool = False,
              threads: int = 0) -> Hits:
        """Like raycast, for a shape cast: the shape's centre moves along each ray.

        The shape is a sphere of `radius`, a capsule along Y if it also has a `height`, or a box of `size`.
        """
        starts, dirs = rows("origins", origins), rows("directions", directions)
        limits = floats("max_distance", np.atleast_1d(numbers("max_distance", max_distance)), None)
        if np.isnan(limits).any():
            raise ValueError("max_distance must not be NaN")
        counts = {len(starts), len(dirs), len(limits)} - {1}
        if len(counts) > 1:
            raise ValueError(f"there are {len(starts)} origins, {len(dirs)} directions and {len(limits)} of max_distance; "
                             "each must be one for all rays, or one for each")
        count = counts.pop() if counts else 1
        hits = Hits(np.empty(count), np.empty((count, 3)), np.empty((count, 3)), np.empty(count, np.int32), np.empty(count, np.int32))
        shape = swept_shape(radius, height, size, rotation)
        if not self._native.cast([starts, dirs, limits, *hits], shape, layer_mask(layers), backfaces, from_inside, threads):
            require_finite("origins", starts)
            require_finite("directions", dirs)
        return hits
