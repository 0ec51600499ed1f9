"""Fits for contact, played in Godot under both of its physics engines."""
import json
import math
import unittest

from godot import DATA, ENGINES, ROOT, ProjectTest

KITS = DATA / "models/godot"
SHAPES = ROOT / "tests/fixtures/shapes"
BALL_RADIUS = 0.5
GROUND = "v -60 0 -60\nv -60 0 60\nv 60 0 60\nv 60 0 -60\nf 1 2 3 4\n"


def turned(point, degrees):
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return [point[0] * cos + point[2] * sin, point[1], point[2] * cos - point[0] * sin]


class Play(ProjectTest):
    def fitted(self, model, *options):
        """Returns the scene of a model's collider. The model stays outside the project."""
        self.assertTrue(self.json("fit", model, "-o", "fit.json", *options)["passes"])
        self.run_hitlab("export", "fit.json", "--to", "godot", "-o", self.project.folder / f"{model.stem}.tscn", *options)
        return f"res://{model.stem}.tscn"

    def ground(self):
        return [self.fitted(self.write("ground.obj", GROUND)), [0, 0, 0], 0]

    def play(self, trials):
        """Yields each engine's name, trial and result."""
        file = self.write("trials.json", json.dumps(trials))
        for engine in ENGINES:
            self.project.use(engine)
            for trial, result in zip(trials, self.project.run_script("play.gd", str(file)), strict=True):
                yield engine, trial, result

    @unittest.skipUnless(KITS.is_dir(), "HITLAB_DATA is not set")
    def test_a_ball_rolls_round_a_track_without_a_hop(self):
        straight, finish, corner = (self.fitted(KITS / f"racing/models/track-{name}.glb") for name in ("straight", "finish", "corner"))
        scenes = []
        for turn in (0, 90, 180, 270):
            scenes += [[straight if turn else finish, turned([10, 0, 0], turn), turn], [corner, turned([10, 0, -10], turn), turn]]
        trials = []
        # Between two bodies, Jolt throws a faster ball up at any seam, even of two perfect boxes. A GridMap's octant is one body.
        for lane, speed, layout in ((5, 4, {}), (3.8, 8, {"cell": 10}), (5, 15, {"cell": 10}), (6.2, 10, {"cell": 10})):
            bend = [[5 + lane * math.cos(step * math.pi / 12), 0, -5 - lane * math.sin(step * math.pi / 12)] for step in range(7)]
            way = [turned(point, turn) for turn in (0, 90, 180, 270) for point in bend] + [[5 + lane, 0, 0]]
            trials.append({"scenes": scenes, "actor": "ball", "start": way[-1], "way": way, "speed": speed, **layout})
        for engine, trial, result in self.play(trials):
            self.assertTrue(result["arrived"], engine)
            heights = [place[1] - BALL_RADIUS for place in result["trail"]]
            print(f"{engine}, {trial['speed']} m/s: the ball stays from {min(heights):.4f} to {max(heights):.4f} m")
            self.assertLess(max(heights), 0.01, (engine, max(result["trail"], key=lambda place: place[1])))
            self.assertGreater(min(heights), -0.03, engine)

    @unittest.skipUnless(KITS.is_dir(), "HITLAB_DATA is not set")
    def test_a_character_stands_on_each_visible_floor(self):
        floors = {path: 0.5 for path in sorted(KITS.glob("platformer/models/platform*.glb"))}
        floors |= {KITS / f"platformer/models/{name}.glb": 1 for name in ("brick", "block-coin", "cloud")}
        trials = [{"scenes": [[self.fitted(path), [0, 0, 0], 0]], "actor": "character", "start": [-0.2, floor + 0.2, 0],
                   "way": [[0.2, 0, 0.2]], "speed": 1, "floor": floor} for path, floor in floors.items()]
        for engine, trial, result in self.play(trials):
            self.assertLess(max(abs(place[1] - trial["floor"]) for place in result["trail"]), 0.01, (engine, trial["scenes"]))

    def test_a_character_walks_through_each_door(self):
        doors = [SHAPES / f"{name}.obj" for name in ("arch_1x2", "cave_0.8x2", "gothic_0.8x2")] + [ROOT / "assets/models/props/doorway.obj"]
        doors += DATA.glob("models/props/wall_doorway.obj")
        ground = self.ground()
        trials = [{"scenes": [ground, [self.fitted(door), [0, 0, 0], 0]], "actor": "character", "start": [0, 0.01, 2],
                   "way": [[0, 0, -2]], "speed": 3} for door in doors]
        for engine, trial, result in self.play(trials):
            self.assertTrue(result["arrived"], (engine, trial["scenes"][1]))

    def test_a_cart_on_fitted_wheels_runs_level(self):
        wheel = self.fitted(SHAPES / "wheel.obj", "--body", "moving", "--mass", "20")
        trial = {"scenes": [self.ground()], "actor": wheel, "start": [-10, 0.35, 0], "way": [[10, 0, 0]], "speed": 3}
        for engine, _, result in self.play([trial]):
            heights = [place[1] for place in result["trail"]]
            print(f"{engine}: the cart stays from {min(heights):.4f} to {max(heights):.4f} m, within {max(place[3] for place in result['trail']):.2f} degrees")
            self.assertTrue(result["arrived"], engine)
            self.assertLess(max(heights) - min(heights), 0.01, engine)
            self.assertLess(max(place[3] for place in result["trail"]), 0.5, engine)


if __name__ == "__main__":
    unittest.main()
