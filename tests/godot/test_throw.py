"""hitlab's rigid ball and its preview, beside a RigidBody3D."""
import math
import statistics
import unittest

from godot import ENGINES, ROOT, ProjectTest
from rigid_ball import compare_balls, options_of, random_throws

YARD = [{"name": "floor", "model": "cube", "position": [0, -0.5, 0], "scale": [16, 1, 16], "collider": "mesh"},
        {"name": "rubber", "model": "cube", "position": [8, 3, 0], "scale": [0.4, 6, 16], "body": {"motion": "fixed", "bounciness": 0.3, "friction": 0.9}},
        *({"name": f"wall{x}{z}", "model": "cube", "position": [x, 3, z], "scale": [0.4 if x else 16, 6, 0.4 if z else 16]} for x, z in ((-8, 0), (0, 8), (0, -8))),
        {"name": "ramp", "model": "cube", "position": [-4, 0.3, -4], "scale": [5, 0.3, 4], "rotation": [0, 0, -0.15, 0.99]},
        {"name": "dome", "model": "sphere", "position": [4, 0, 4], "scale": [3, 3, 3]},
        {"name": "stairs", "model": str(ROOT / "assets/models/props/stairs.obj"), "position": [3, 0, -3], "collider": "mesh"}]


class Balls(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        self.run_hitlab("export", self.scene(*YARD), "--to", "godot", "-o", self.project.folder / "level.tscn")
        level = self.project.folder / "level.tscn"
        level.write_text(level.read_text().replace("bounce = 0.3", "bounce = 0.3\nrough = true"))
        self.project.run("--import")

    def test_a_rigid_body_ends_where_our_ball_does_also_with_a_projects_own_settings(self) -> None:
        own = "common/physics_ticks_per_second=90\n3d/default_gravity=14.0\n3d/default_linear_damp=0.3\n3d/default_angular_damp=1.5\n"
        for engine, settings, ticks in (("GodotPhysics3D", "", 60), ("Jolt Physics", "", 60), ("Jolt Physics", own, 90)):
            self.project.use(engine)
            self.project.write("project.godot", (self.project.folder / "project.godot").read_text() + settings)
            errors = compare_balls(self.project, "level.tscn", list(random_throws([[0, 1.6, 0], [-5, 2, 5]], 30)), ticks)
            self.assertLess(max(errors.first_contacts), 0.01, (engine, ticks))
            self.assertGreaterEqual(sum(share <= 0.05 for share in errors.shares), 0.8 * len(errors.shares), (engine, ticks))
            self.assertLess(statistics.median(errors.ends), 0.01, (engine, ticks))

    def test_the_preview_follows_the_ball(self) -> None:
        for engine in ENGINES:
            self.project.use(engine)
            throws = list(random_throws([[0, 1.6, 0]], 12))
            flights = [self.json("throw", "game/level.tscn", *options_of(throw), "--fuse=3", "--script", f"game/throw{i}.gd") for i, throw in enumerate(throws)]
            previews = self.project.run_script("preview.gd", "res://level.tscn", *(f"throw{i}.gd" for i in range(len(throws))))
            self.assertEqual(self.project.complaints(), [])
            errors = [math.dist(flight["end"], points[-1]) for flight, points in zip(flights, previews, strict=True)]
            self.assertLess(statistics.median(errors), 0.01, engine)
            for error, points in zip(errors, previews):
                self.assertLess(error, 0.05 * sum(map(math.dist, points, points[1:])), engine)


if __name__ == "__main__":
    unittest.main()
