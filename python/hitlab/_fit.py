import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal, TypedDict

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


def listed(names: Sequence[str]) -> str | None:
    return (names if isinstance(names, str) else ",".join(names)) or None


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
        for_=purpose, kind=kind, parts=parts, max_gap=max_gap, shapes=listed(shapes), hull_vertices=hull_vertices,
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


class LinkRule(TypedDict, total=False):
    """How the links of one pattern are fitted. With `keep=False`, even one that has no collision geometry on purpose is."""

    keep: bool
    max_gap: float
    parts: int
    shapes: Sequence[Shape]
    vertices: int


def rule_text(pattern: str, rule: LinkRule) -> str:
    unknown = rule.keys() - LinkRule.__annotations__.keys()
    if unknown:
        raise ValueError(f"the rule for {pattern!r} has the unknown keys {sorted(unknown)}")
    shapes = listed(rule.get("shapes", ()))
    values = {"gap": rule.get("max_gap"), "parts": rule.get("parts"), "vertices": rule.get("vertices"),
              "shapes": shapes and shapes.replace(",", "+")}
    settings = [f"{key}={value}" for key, value in values.items() if value is not None]
    return f"{pattern}:{','.join(['keep' if rule.get('keep') else 'fit', *settings])}"


def fit_robot(urdf: AnyPath, output: AnyPath | None = None, *, to: Literal["urdf", "mjcf", "spheres", "xrdf", "usd"] | None = None,
              preset: Literal["planning", "mujoco", "gpu"] | None = None, max_gap: float | None = None, parts: int | None = None,
              shapes: Sequence[Shape] = (), vertices: int | None = None, total_parts: int | None = None,
              spheres: int | None = None, padding: float = 0.0, keep: bool = False, keep_links: Sequence[str] = (),
              links: Mapping[str, LinkRule] | None = None, settings: AnyPath | None = None, free: bool = False,
              tool_frame: str | None = None, mend_inertia: bool = False, srdf: AnyPath | None = None,
              packages: Mapping[str, AnyPath] | None = None, xacro_args: Mapping[str, str] | None = None,
              gltf_up: Literal["y", "z"] | None = None, at: Mapping[str, float] | None = None, poses: int | None = None,
              threads: int = 0) -> dict[str, Any]:
    """Does what `hitlab robot` does with a URDF, a xacro or an MJCF, and returns its report.

    Without `output`, the robot's own geometry is graded. A missed `max_gap` gives a ShortfallWarning.
    """
    given = options(to=to, preset=preset, max_gap=max_gap, parts=parts, shapes=listed(shapes), vertices=vertices,
                    total_parts=total_parts, spheres=spheres, padding=padding or None, keep=bool(keep),
                    keep_links=listed(keep_links), free=bool(free), tool_frame=tool_frame, mend_inertia=bool(mend_inertia),
                    gltf_up=gltf_up, poses=poses, threads=threads or None,
                    at=",".join(f"{joint}={float(value)!r}" for joint, value in at.items()) if at else None)
    given += [(name, os.fsencode(path)) for name, path in (("--output", output), ("--settings", settings), ("--srdf", srdf)) if path]
    given += [("--package", name.encode() + b"=" + os.fsencode(folder)) for name, folder in (packages or {}).items()]
    given += [("--xacro-arg", f"{name}:={value}") for name, value in (xacro_args or {}).items()]
    given += [("--link", rule_text(pattern, rule)) for pattern, rule in (links or {}).items()]
    return dict(json.loads(_core.fit_robot([("ROBOT", existing(urdf)), *given])))
