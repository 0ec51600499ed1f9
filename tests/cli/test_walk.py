import base64
import json
import math
import os
import unittest
from html.parser import HTMLParser
from pathlib import Path

from command import ROOT, CommandTest

DATA = os.environ.get("HITLAB_DATA")
YARD = ROOT / "assets" / "scenes" / "walking.json"


class Shapes(CommandTest):
    def cast(self, *options, rays="0,5,0,0,-1,0\n"):
        scene = self.scene({"name": "floor", "model": "plane"}, {"name": "slab", "model": "cube", "position": [0, -3, 0]})
        return [(row["object"], round(float(row["distance"]), 9), round(float(row["ny"]), 9))
                for row in self.rows("cast", scene, "--rays", "-", *options, stdin=rays)]

    def test_casts(self):
        capsule = ("--shape", "capsule", "--radius", "30cm", "--height", 1.8)
        self.assertEqual(self.cast(*capsule), [("floor", 4.1, 1)])
        self.assertEqual(self.cast(*capsule, "--all"), [("floor", 4.1, 1), ("slab", 6.6, 1)])
        self.assertEqual(self.cast(*capsule, "--rotation", "0,0,1,1"), [("floor", 4.7, 1)])
        self.assertEqual(len(self.cast(*capsule, "--any")), 1)
        tilted = f"0,0,{math.sin(math.pi / 8)},{math.cos(math.pi / 8)}"
        self.assertEqual(self.cast("--shape", "box", "--size", "1,1,1", "--rotation", tilted),
                         [("floor", round(5 - math.sqrt(0.5), 9), 1)])

    def test_overlap_and_penetration(self):
        box, rays = ("--shape", "box", "--size", "1,2,1"), "0,0.75,0,1,0,0\n0,1.1,0,1,0,0\n"
        self.assertEqual(self.cast(*box, "--overlap", rays=rays), [("floor", 0, 1)])
        self.assertEqual(self.cast(*box, "--penetration", rays=rays), [("floor", 0.25, 1)])
        self.assertEqual(self.cast("--radius", 1, "--penetration", rays=rays), [("floor", 0.25, 1)])

    def test_sizes_that_do_not_fit_the_shape_are_bad_usage(self):
        for words, *options in [("needs --radius and --height", "--shape", "capsule", "--radius", 1),
                                ("at least twice", "--shape", "capsule", "--radius", 1, "--height", 1),
                                ("needs --size", "--shape", "box"),
                                ("negative", "--shape", "box", "--size", "1,-1,1"),
                                ("is for --shape box", "--size", "1,1,1"),
                                ("no rotation", "--shape", "box", "--size", "1,1,1", "--rotation", "0,0,0,0")]:
            self.refuses(2, words, "cast", YARD, "--rays", "-", *options)


class Walk(CommandTest):
    def test_the_path_goes_round_by_the_door_that_fits(self):
        route = self.json("walk", YARD, "--from", "1.25,0,2", "--to", "1.25,0,-2")
        self.assertEqual((route["reached"], route["blocked_by"]), (True, None))
        self.assert_close(route["path"][0] + route["path"][-1], [1.25, 0, 2, 1.25, 0, -2], 1e-3)
        self.assertLess(min(x for x, _, _ in route["path"]), -4.09)
        slim = self.json("walk", YARD, "--from", "1.25,0,2", "--to", "1.25,0,-2", "--radius", "24cm")
        self.assertAlmostEqual(slim["length"], 4, delta=1e-3)

    def test_what_blocks_it_is_named(self):
        route = self.json("walk", YARD, "--to=-2,0,-3", "--radius", 0.65)
        self.assertEqual((route["reached"], route["stop"]["cause"]), (False, "too_wide"))
        self.assertIn(route["blocked_by"], ("west screen", "middle screen"))
        self.assertAlmostEqual(route["stop"]["by"], 0.1, delta=1e-3)

    def test_the_sample_has_one_finding_of_each_kind(self):
        findings = self.json("check", YARD)["findings"]
        self.assertEqual([(f["kind"], sorted(f["objects"])) for f in findings],
                         [("crack", ["east floor", "west floor"]), ("fall", ["east floor"]),
                          ("narrow", ["east screen", "middle screen"]), ("ghost", ["barrel"]), ("invisible", ["crate"]), ("snag", ["stairs"])])
        self.assert_close([findings[i]["size"] for i in (0, 2, 5)], [0.08, 0.5, 1.445], 1e-3)
        self.assertAlmostEqual(findings[1]["size"], 2, delta=0.1)
        self.assertEqual([f["severity"] for f in findings], 2 * ["error"] + 4 * ["warning"])
        for finding in findings:
            self.assert_close(finding["path"][0], [-0.5, 0, 3], 1e-3)
            self.assertLess(math.dist(finding["path"][-1], finding["point"]), 1.2)
        ray = findings[0]["ray"]
        self.assertEqual(self.rows("cast", YARD, "--rays", "-", stdin="ax,ay,az,bx,by,bz\n" + ",".join(map(str, ray["from"] + ray["to"]))), [])

    def test_a_severity_a_rule_and_a_region_choose_what_fails(self):
        self.run_hitlab("check", YARD, "--fail-on", "warning", "--ignore", "all:*floor", code=1)
        self.run_hitlab("check", YARD, "--fail-on", "error", "--ignore", "crack", "--ignore", "fall:east*")
        self.assertEqual([f["kind"] for f in self.json("check", YARD, "--region=-1,0,1,5,3,4.5")["findings"]], ["ghost"])

    def test_the_report_has_a_picture_of_each_finding_and_names_stay_text(self):
        name = '<script>alert("&")</script>'
        scene = self.scene({"name": name, "model": "cube", "scale": [3, 1, 3]})
        self.run_hitlab("check", scene, "--report", "report.html")
        tags, texts = [], []
        parser = HTMLParser()
        parser.handle_starttag, parser.handle_data = lambda tag, attributes: tags.append((tag, dict(attributes))), texts.append
        parser.feed((self.folder / "report.html").read_text())
        self.assertIn(f"On {name}", texts)
        self.assertNotIn("script", dict(tags))
        picture, = (attributes["src"] for tag, attributes in tags if tag == "img")
        self.assertTrue(base64.b64decode(picture.removeprefix("data:image/png;base64,")).startswith(b"\x89PNG"))
        self.refuses(1, scene.name, "check", scene, "--report", scene)

    def test_a_jump_gets_onto_the_terrace_or_says_what_it_lacks(self):
        scene = self.scene({"model": "cube", "position": [0, -0.5, 0], "scale": [8, 1, 8]}, {"name": "terrace", "model": "cube", "position": [2, 0.5, 0], "scale": [2, 1, 2]})
        walk = ("walk", scene, "--from=-2,0,0", "--to", "2,1,0")
        self.assertEqual([self.json(*walk, *options)["reached"] for options in ([], ["--jump", 1.1], ["--player", "unity"], ["--player", "unreal"])], [False, True, True, False])
        stop = self.json(*walk, "--jump", 0.8)["stop"]
        self.assertEqual(stop["cause"], "jump_too_low")
        self.assertAlmostEqual(stop["by"], 0.2, delta=0.005)

    def test_fail_on_skips_ignored_findings(self):
        scene = self.scene({"name": "floor", "model": "cube", "position": [0, -0.5, 0], "scale": [3, 1, 3]})
        self.run_hitlab("check", scene, "--from", "0,0,0", "--fail-on", "crack,ghost")
        fall, = json.loads(self.run_hitlab("check", scene, "--from", "0,0,0", "--fail-on", "crack,fall", code=1).stdout)["findings"]
        ignoring = self.scene(*json.loads(scene.read_text())["objects"],
                           walk={"from": [1, 0, 1], "meant": [{"kind": "fall", "point": fall["point"]}]})
        result = self.json("check", ignoring, "--fail-on", "all")
        self.assertEqual((result["findings"], len(result["meant"])), ([], 1))
        self.refuses(2, '"hole" is none of', "check", ignoring, "--fail-on", "hole")

    def test_a_bad_start_or_player_is_refused(self):
        self.refuses(1, 'inside "terrace"', "check", YARD, "--from", "4.5,0,-3.5")
        self.refuses(1, "nothing below", "walk", YARD, "--from", "20,0,0", "--to", "0,0,3")
        self.refuses(2, "above 0", "walk", YARD, "--to", "0,0,3", "--radius", 0)
        self.refuses(1, "at least twice its radius", "check", YARD, "--height", 0.4)
        self.refuses(1, "no floor", "check", self.scene({"model": "cube", "rotation": [0, 0, 0.3826834, 0.9238795]}), "--slope", 20)
        self.refuses(2, "no height", "check", YARD, "--jump", 0)
        self.refuses(1, "region is empty", "check", YARD, "--region", "0,0,0,0,1,1")
        self.refuses(1, "region is empty", "check", YARD, "--region", "50,0,0,60,1,1")
        self.refuses(1, "outside the region", "check", YARD, "--region", "1,0,0,2,1,1")
        self.refuses(1, "radius must be from", "check", self.scene({"model": "plane"}, walk={"radius": 0}))


@unittest.skipUnless(DATA, "HITLAB_DATA is not set")
class RealLevels(CommandTest):
    def level(self):
        return Path(DATA) / "models/levels/dungeon.glb"

    def test_the_planted_faults_and_the_open_sides_are_all_that_is_found(self):
        for options in ([], ["--split"]):
            findings = self.json("check", self.level(), "--from=-2,0,3", *options)["findings"]
            floor, wall, *falls, door = findings
            self.assertEqual([f["kind"] for f in findings], ["crack", "crack", "fall", "fall", "narrow"])
            self.assert_close([floor["point"][0], floor["size"]], [2.075, 0.15], 1e-3)
            self.assert_close([wall["point"][0], wall["size"]], [-2.04, 0.08], 1e-3)
            self.assert_close([door["point"][2], door["size"]], [-2, 0.56], 0.01)
            self.assertTrue(all(x > 5.9 or z > 7.9 for x, _, z in (f["point"] for f in falls)))

    def test_an_arena_has_its_pit_and_is_checked_from_its_main_floor(self):
        result = self.json("check", self.level().with_name("zdm2.glb"), "--step", 0.45)
        trap, = (f for f in result["findings"] if f["severity"] == "error")
        self.assertEqual(trap["kind"], "trap")
        self.assertLess(math.dist(trap["point"], [-12.46, -4.19, 10.10]), 4)


if __name__ == "__main__":
    unittest.main()
