import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from numpy.typing import ArrayLike

from . import _core
from ._checks import AnyPath, existing, length, length_or_default, mesh_arrays
from ._collider import Collider

Kind = Literal["primitives", "hulls", "boxes", "capsules", "spheres", "simplified", "box", "capsule", "sphere", "hull", "mesh"]
Shape = Literal["box", "hull", "capsule", "sphere", "cylinder"]


@dataclass(frozen=True)
class Score:
    """The three shares of the fit score, and the contact checks. A check that does not apply is None."""

    agreement: float
    phantom: float
    leak: float
    gap: float
    bulge: float
    uncovered: float
    max_gap: float
    stands: bool | None
    top: bool | None
    openings: bool | None
    passes: bool


def shape_names(shapes: Sequence[str]) -> list[str]:
    return list(shapes.split(",") if isinstance(shapes, str) else shapes)


def fit(vertices: ArrayLike, triangles: ArrayLike, *, purpose: Literal["shots", "contact"] | None = None,
        kind: Kind = "primitives", parts: int = 16, max_gap: float | None = None, shapes: Sequence[Shape] = (),
        hull_vertices: int = 64, mesh_triangles: int = 500, enclose: bool = False, symmetric: bool = False,
        effort: float = 1.0, threads: int = 0) -> Collider:
    """A collider of at most `parts` parts for a mesh, as `hitlab fit` finds it.

    For "shots", rays hit it where they would hit the mesh. For "contact", it has the fewest parts that stay within
    `max_gap`, or else the nearest that `parts` allows. The purpose is contact if `max_gap` or `shapes` is given.
    The result is the same with any number of `threads`; 0 is all.
    """
    for_contact = max_gap is not None or len(shapes) > 0
    if purpose == "shots" and for_contact:
        raise ValueError('max_gap and shapes are for the purpose "contact"')
    if kind == "none":  # type: ignore[comparison-overlap]
        raise ValueError('there is nothing to fit for the kind "none"')
    model = _core.Collider.surface(*mesh_arrays(vertices, triangles))
    return Collider.from_json(_core.fit(
        model, purpose or ("contact" if for_contact else "shots"), kind, parts, length_or_default("max_gap", max_gap),
        shape_names(shapes), hull_vertices, mesh_triangles, enclose, symmetric, effort, threads))


def score(vertices: ArrayLike, triangles: ArrayLike, collider: Collider, *, max_gap: float | None = None,
          tolerance: float | None = None) -> Score:
    """Grades any collider against a mesh, as `hitlab score` does. Y is up."""
    if not isinstance(collider, Collider):
        raise TypeError(f"collider must be a Collider, and is a {type(collider).__name__}")
    if len(collider) == 0:
        raise ValueError("the collider has no parts")
    model = _core.Collider.surface(*mesh_arrays(vertices, triangles))
    return Score(**json.loads(_core.score(model, collider._native, length_or_default("max_gap", max_gap),
                                          length_or_default("tolerance", tolerance))))


def fit_robot(urdf: AnyPath, output: AnyPath, *, to: Literal["urdf", "mjcf", "spheres"] | None = None,
              max_gap: float | None = None, parts: int | None = None, shapes: Sequence[Shape] = (),
              spheres: int | None = None, padding: float = 0.0, packages: Mapping[str, AnyPath] | None = None,
              threads: int = 0) -> dict[str, Any]:
    """Does what `hitlab robot` does, and returns what that prints, with its `notes`."""
    folders = {name: os.fsencode(folder) for name, folder in (packages or {}).items()}
    return dict(json.loads(_core.fit_robot(existing(urdf), os.fsencode(output), to, length_or_default("max_gap", max_gap), parts,
                                           shape_names(shapes), spheres, length("padding", padding), folders, threads)))
