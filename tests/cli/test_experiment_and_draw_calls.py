import unittest

from command import MODELS, ROOT, CommandTest

NAMES = ["shapes", "angle", "wrapping", "pieces", "render", "formula", "picking", "drop"]
QUICK = ["--rounds", 6, "--scale", 0.01]


class Experiment(CommandTest):
    def test_each_runs_and_has_a_scene_that_opens(self):
        self.assertEqual([line.split()[0] for line in self.run_hitlab("experiment").stdout.splitlines()], NAMES)
        for name in NAMES:
            with self.subTest(name):
                report = self.json("experiment", name, "--format", "json", "--model", MODELS / "chair.obj", *QUICK)
                self.assertEqual(set(report["verdicts"]), {"Bullet"} if name == "drop" else {"hitlab", "Bullet"})
                self.assertIn(report["verdict"], [finding["verdict"] for finding in report["findings"]])
                for row in report["rows"]:
                    self.assertTrue(row["q1_ns"] <= row["median_ns"] <= row["q3_ns"], row)
                self.run_hitlab("experiment", name, "--save-scene", "scene.json", *QUICK)
                self.assertGreater(len(self.json("draw-calls", "scene.json")), 3)

    def test_formats_and_wrong_picks(self):
        wrong = {row["variant"]: float(row["wrong"]) for row in self.rows("experiment", "picking", "--format", "csv", "--scale", 0.2, "--rounds", 1)
                 if row["engine"] == "hitlab"}
        self.assertEqual(wrong["ray at meshes"], 0)
        self.assertLess(wrong["depth buffer"], 0.02)
        self.assertTrue(0.02 < wrong["screen space"] < wrong["ray at boxes"], wrong)
        # Too few rounds can settle nothing.
        self.assertIn("Verdict: within noise on hitlab", self.run_hitlab("experiment", "wrapping", "--rounds", 3, "--scale", 0.01).stdout)
        self.refuses(2, "shapes", "experiment", "colours")
        self.refuses(1, "lost.obj", "experiment", "shapes", "--model", "lost.obj")


class DrawCalls(CommandTest):
    def test_the_sample(self):
        calls = self.json("draw-calls", ROOT / "assets" / "scenes" / "draw_order.json")
        keys = [(call["sorting_order"], call["queue"]) for call in calls]
        self.assertEqual(keys, sorted(keys))
        panels = [call for call in calls if call["sorting_order"] == 1]
        self.assertEqual([call["queue"] for call in panels], list(range(3000, 3009)))
        self.assertEqual([call["name"].split(":")[0] for call in panels], ["inventory"] + 4 * ["kettle"] + 2 * ["inventory"] + 2 * ["dialog"])
        self.assertTrue(all(call["reason"] for call in calls))

    def test_the_panels_still_draw_once_a_name_needs_more_glyphs(self):
        sizes = []
        for name in ("spider", "蜘蛛"):
            self.run_hitlab("screenshot", self.scene({"name": name, "model": "cube"}), "--ui", "-o", "window.png")
            sizes.append((self.folder / "window.png").stat().st_size)
        self.assertAlmostEqual(sizes[1] / sizes[0], 1, delta=0.1)

    def test_a_missing_target_is_a_warning(self):
        scene = self.scene(effects=[{"name": "glow", "panel": "shop", "layers": [{"model": "sphere"}]}])
        self.assertIn('no panel "shop"', self.run_hitlab("draw-calls", scene).stderr)
        self.assertEqual([call["queue"] for call in self.json("draw-calls", scene) if call["name"].startswith("glow")], [2000])


if __name__ == "__main__":
    unittest.main()
