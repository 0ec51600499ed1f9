"""`hitlab sight` and `hitlab aim --land`, on the sample and on a real level."""
import math
import os
import unittest
from pathlib import Path

from command import ROOT, CommandTest

COVER = ROOT / "assets/scenes/cover.json"
DUNGEON = Path(os.environ.get("HITLAB_DATA", "missing")) / "models/levels/dungeon.glb"


def vector(values):
    return ",".join(map(repr, values))


class Sight(CommandTest):
    def test_the_findings_come_with_the_shot_that_shows_them(self):
        sight = self.json("sight", COVER)
        self.assertEqual(sight["area"], self.json("check", COVER)["area"])
        self.assertEqual({(finding["kind"], *finding["objects"]) for finding in sight["findings"]}, {("false_cover", "hedge"), ("invisible_cover", "statue")})
        for finding in sight["findings"]:
            ray = f"ax,ay,az,bx,by,bz\n{vector(finding['ray']['from'] + finding['ray']['to'])}\n"
            self.assertEqual([hit["object"] for hit in self.rows("cast", COVER, "--rays", "-", stdin=ray)],
                             [] if finding["kind"] == "false_cover" else ["statue"])
        self.assertLess(self.json("sight", COVER, "--other", "crouched")["hit"], sight["hit"] - 10)
        self.assertEqual(self.json("sight", COVER, "--shot-layers", "5")["hit"], sight["area"])
        same = self.json("sight", COVER, "--collider", "mesh")
        self.assertEqual((same["findings"], same["hit"]), ([], same["seen"]))
        self.refuses(1, 'inside "pillar"', "sight", COVER, "--from=-3.5,0,-4.5")

    @unittest.skipUnless(DUNGEON.exists(), "needs HITLAB_DATA")
    def test_planted_cover_is_found_in_the_dungeon(self):
        level = {"name": "dungeon", "model": str(DUNGEON), "collider": "mesh"}
        plain = self.json("sight", self.scene(level), "--from=-2,0.1,2.5")
        self.assertEqual((plain["findings"], plain["hit"]), ([], plain["seen"]))
        curtain = {"name": "curtain", "model": "cube", "position": [-0.5, 1.2, 2.5], "scale": [0.1, 2.4, 2], "collider": "none"}
        post = {"name": "post", "model": "cube", "position": [-3.2, 0.1, 2.5], "scale": [0.2, 0.2, 0.2],
                "collider": {"parts": [{"type": "box", "center": [0, 5, 0], "size": [1, 12, 10]}]}}
        findings = self.json("sight", self.scene(level, curtain, post), "--from=-2,0.1,2.5")["findings"]
        self.assertEqual({(finding["kind"], *finding["objects"]) for finding in findings}, {("false_cover", "curtain"), ("invisible_cover", "post")})


class Landing(CommandTest):
    def test_every_throw_on_offer_ends_where_it_says(self):
        for rules, more in (("--bounces 9", ""), ("--physics unity --fuse 2.5", ""), ("--physics godot --fuse 2 --spin 0,20,0", ""),
                            ("--bounces 9", "--anywhere")):
            found = self.json("aim", COVER, "--from=0,1.6,0", "--land=8,0,-7", "--speed=12", "--within=1.5", *rules.split(), *more.split())
            self.assertGreater(found["solutions"][0]["share"], 0.5, rules)
            for solution in found["solutions"]:
                thrown = self.json("throw", COVER, f"--from={vector(solution['from'])}", f"--velocity={vector(solution['velocity'])}", *rules.split())
                self.assertEqual(thrown["end"], solution["end"])
                self.assertLessEqual(math.dist(thrown["end"], (8, 0, -7)), 1.5)
                self.assertAlmostEqual(math.hypot(*solution["velocity"]), 12)

    def test_a_ball_goes_off_by_default_and_sleeps_if_it_is_given_the_points(self):
        found = self.json("aim", COVER, "--from=0,1.6,0", "--land=8,0,-7", "--speed=12", "--physics=godot")
        self.assertEqual({(solution["ended_by"], round(solution["time"], 9)) for solution in found["solutions"]}, {("fuse", 3)})
        self.assertEqual(self.json("throw", COVER, "--from=0,1,3", "--velocity=1,0,0", "--physics=godot", "--points=9000")["ended_by"], "rest")

    def test_misses_and_refusals(self):
        aim = ("aim", COVER, "--speed=4", "--bounces=9")
        missed = self.json(*aim, "--from=7,1,-2.5", "--land=7,0,-4.5")
        self.assertEqual((missed["solutions"], missed["blocked_by"]), ([], "bunker front"))
        self.assertAlmostEqual(missed["nearest"]["miss"], 1.2, delta=0.05)
        self.refuses(1, 'inside "pillar"', *aim, "--from=-3.5,1,-4.5", "--land=0,0,0")
        self.refuses(1, 'inside "pillar"', *aim, "--from=-3.5,0,-4.5", "--land=0,0,0", "--anywhere")
        self.refuses(1, 'inside "ground"', *aim, "--from=-3,0,6", "--land=0,0,0")
        self.assertEqual(self.json("throw", COVER, "--from=0,1,3", "--velocity=0,900,0", "--physics=godot", "--fuse=20")["ended_by"], "fuse")
        self.refuses(2, "--anywhere needs --land", *aim, "--from=0,1,0", "--to=1,0,0", "--anywhere")
        self.refuses(2, "--land does not go with --to", *aim, "--from=0,1,0", "--to=1,0,0", "--land=1,0,0")
        self.refuses(1, "other engine", "throw", COVER, "--from=0,1,0", "--velocity=1,1,1", "--physics=unity", "--script=a.gd")


if __name__ == "__main__":
    unittest.main()
