"""Fit colliders to meshes and robots, and cast rays and shapes at them.

Long calls release the GIL, use every core, and stop on Ctrl-C. Bad data raises ValueError.
"""
from . import _core
from ._collider import Box, Capsule, Collider, Cylinder, Hull, Part, Sphere, load_collider
from ._fit import LinkRule, Score, ShortfallWarning, fit, fit_robot, score
from ._mesh import Geodesic, Mesh, geodesic, load_mesh
from ._world import Hits, Instance, World

__all__ = ["Box", "Capsule", "Collider", "Cylinder", "Geodesic", "Hits", "Hull", "Instance", "LinkRule", "Mesh", "Part",
           "Score", "ShortfallWarning", "Sphere", "World", "fit", "fit_robot", "geodesic", "load_collider", "load_mesh", "score"]
__version__: str = _core.version
