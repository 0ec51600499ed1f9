import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal

from numpy.typing import ArrayLike

from . import _core
from ._checks import AnyPath, existing, mesh_arrays, options
from ._collider import Collider

Kind = Literal["primitives", "hulls", "boxes", "capsules", "spheres", "simplified", "box", "capsule", "sphere", "hull", "mesh",
               "none", "auto"]
Shape = Literal["box", "hull", "capsule", "sphere", "cylinder", "mesh"]


class ShortfallWarning(UserWarning):
    """The result is the best that the limits allow, and misses what was asked for. The command would exit with 1."""


@dataclass(frozen=True)
class Score:
    """The three fractions of the fit score, and the contact checks. A check that does not apply is None."""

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
    crooked: bool
    parts: int
    floors: bool | None
    tiles: bool | None
    passage: bool | None
    rolls: bool | None


def shape_names(shapes: Sequence[str]) -> str | None:
    return (shapes if isinstance(shapes, str) else ",".join(shapes)) or None


def fit(vertices: ArrayLike, triangles: ArrayLike, *, purpose: Literal["shots", "contact"] | None = None,
        kind: Kind | None = None, parts: int | None = None, max_gap: float | None = None, shapes: Sequence[Shape] = (),
        hull_vertices: int | None = None, mesh_triangles: int | None = None, enclose: bool = False, symmetric: bool = False,
        target: float | None = None, max_leak: float | None = None, tolerance: float | None = None,
        effort: float | None = None, threads: int = 0) -> Collider:
    """Fits a collider to a mesh, with the options, defaults and limits of `hitlab fit`.

    For "contact", it has the fewest parts that stay within `max_gap`. For "shots", rays hit it where they would hit the
    mesh. The purpose is contact unless `kind`, `mesh_triangles`, `target`, `max_leak` or `tolerance` is given without
    `max_gap`. If `parts` does not suffice, it returns the best that was found, with a ShortfallWarning.
    The result is the same with any number of `threads`; 0 is all.
    """
    if purpose is None and max_gap is not None:
        purpose = "contact"
    text, report = _core.fit(*mesh_arrays(vertices, triangles), options(
        for_=purpose, kind=kind, parts=parts, max_gap=max_gap, shapes=shape_names(shapes), hull_vertices=hull_vertices,
        triangles=mesh_triangles, enclose=bool(enclose), symmetric=bool(symmetric), target=target, max_leak=max_leak,
        tolerance=tolerance, effort=effort, threads=threads or None))
    collider = Collider.from_json(text)
    collider.report = json.loads(report)
    return collider


def score(vertices: ArrayLike, triangles: ArrayLike, collider: Collider, *, max_gap: float | None = None,
          tolerance: float | None = None) -> Score:
    """Grades any collider against a mesh, as `hitlab score` does. Y is up."""
    if not isinstance(collider, Collider):
        raise TypeError(f"collider must be a Collider, and is a {type(collider).__name__}")
    report = json.loads(_core.score(*mesh_arrays(vertices, triangles), collider._native,
                                    options(max_gap=max_gap, tolerance=tolerance)))
    return Score(**{field.name: report[field.name] for field in fields(Score)})


def fit_robot(urdf: AnyPath, output: AnyPath, *, to: Literal["urdf", "mjcf", "spheres"] | None = None,
              max_gap: float | None = None, parts: int | None = None, shapes: Sequence[Shape] = (),
              spheres: int | None = None, padding: float = 0.0, packages: Mapping[str, AnyPath] | None = None,
              threads: int = 0) -> dict[str, Any]:
    """Does what `hitlab robot` does, and returns its report. A missed `max_gap` gives a ShortfallWarning."""
    folders = [("--package", name.encode() + b"=" + os.fsencode(folder)) for name, folder in (packages or {}).items()]
    given = options(to=to, max_gap=max_gap, parts=parts, shapes=shape_names(shapes), spheres=spheres, padding=padding or None,
                    threads=threads or None)
    return dict(json.loads(_core.fit_robot([("ROBOT", existing(urdf)), ("--output", os.fsencode(output)), *folders, *given])))
