"""Ways and witnesses for Godot's stock player, followed by a CharacterBody3D under both physics engines.

The variable HITLAB_WAYS sets the number of random ways in each level.
"""
import json
import os
import random
import unittest

from godot import DATA, ENGINES, HERE, ROOT, Project, ProjectTest

PLATFORMER = DATA / "models/godot/platformer"
WAYS = int(os.environ.get("HITLAB_WAYS", 20))
RADIUS = 0.5


def shows_its_fault(way, result):
    if result["off"] > RADIUS:
        return False
    if "ray" in way:
        return result["is_free"]
    if "move" in way:
        return result["down"] > 3 if way["kind"] == "fall" else result["sideways"] < RADIUS and result["down"] < RADIUS
    return True


class Walk(ProjectTest):
    def random_ways(self, scene, report, options):
        """Goals lie on any surface near the findings' ways, and those that hitlab reaches are kept."""
        chance = random.Random(1)
        near = [point for finding in report["findings"] for point in finding["path"]]
        low, high = ([pick(point[axis] for point in near) for axis in range(3)] for pick in (min, max))
        rays = "".join(f"{chance.uniform(low[0], high[0])},{chance.uniform(low[1], high[1]) + 2},{chance.uniform(low[2], high[2])},0,-1,0\n"
                       for _ in range(100 * WAYS))
        spots = [f"{hit['px']},{hit['py']},{hit['pz']}" for hit in self.rows("cast", scene, "--rays", "-", stdin=rays) if hit["object"] and float(hit["ny"]) > 0.9]
        ways = []
        while len(ways) < WAYS:
            way = self.json("walk", scene, f"--to={spots.pop()}", *options)
            if way["reached"] and way["length"] > 2:
                ways.append(way)
        return ways

    def assert_followed(self, project, scene, *options, mask=1):
        options = ("--player", "godot", *options)
        report = self.json("check", project.folder / scene, *options)
        trials = {"ways": self.random_ways(project.folder / scene, report, options), "witnesses": report["findings"]}
        file = self.write("ways.json", json.dumps(trials["ways"] + trials["witnesses"]))
        for engine in ENGINES:
            project.use(engine)
            results = iter(project.run("--fixed-fps", "60", "--quit-after", "60000", "--script", HERE / "follow.gd", "--", scene, file, str(mask)))
            for name, ways in trials.items():
                failed = [(way.get("kind"), way["path"][-1], result) for way in ways if not shows_its_fault(way, result := next(results))]
                print(f"{scene}, {engine}: {len(ways) - len(failed)} of {len(ways)} {name}, with {sum(len(way['jumps']) for way in ways)} jumps")
                with self.subTest(engine=engine, name=name):
                    self.assertLessEqual(len(failed), 0.05 * len(ways), failed[:5])
        return report

    def exported(self, level, *options):
        self.run_hitlab("export", level, "--to", "godot", "-o", self.project.folder / "level.tscn", *options)
        self.project.run("--import")
        return "level.tscn"

    def test_the_sample_yard(self):
        report = self.assert_followed(self.project, self.exported(ROOT / "assets/scenes/walking.json"), "--from=-0.5,0,3")
        self.assertLessEqual({"crack", "fall", "ghost", "invisible"}, {finding["kind"] for finding in report["findings"]})

    @unittest.skipUnless(PLATFORMER.is_dir(), "HITLAB_DATA is not set")
    def test_the_dungeon(self):
        self.assert_followed(self.project, self.exported(DATA / "models/levels/dungeon.glb", "--split"), "--from=-2,0,3")

    @unittest.skipUnless(PLATFORMER.is_dir(), "HITLAB_DATA is not set")
    def test_the_platformer_and_its_flag(self):
        project = Project(self.folder / "platformer", PLATFORMER)
        project.run("--import")
        self.assert_followed(project, "scenes/main.tscn")
        to_the_flag = ("walk", project.folder / "scenes/main.tscn", "--to=0,3.5,-6")
        self.assertTrue(self.json(*to_the_flag, "--jump", 1.2)["reached"])
        self.assertEqual(self.json(*to_the_flag, "--jump", 0.5)["stop"]["cause"], "jump_too_low")


if __name__ == "__main__":
    unittest.main()
