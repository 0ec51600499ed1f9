import unittest

from command import ROOT, CommandTest


class Commands(CommandTest):
    def test_throw_and_aim(self):
        scene = self.scene({"name": "floor", "model": "plane", "scale": [9, 1, 9]})
        flight = self.json("throw", scene, "--from", "-1,1.05,0", "--velocity=-2,-4,0", "--gravity", "0,0,0", "--ribbon", "r.obj")
        self.assert_close(flight["end"], [-1.5, 0.05, 0])
        self.assertEqual((flight["points"][0], flight["points"][-1]), ([-1, 1.05, 0], flight["end"]))
        self.assertEqual([c["object"] for c in flight["contacts"]], ["floor"])
        self.assertEqual(self.json("info", "r.obj")["triangles"], 2 * len(flight["points"]) - 2)

        low, high = self.json("aim", scene, "--from", "0,1,0", "--to", "5,1,0", "--speed", "10")["solutions"]
        self.assertLess(low["velocity"][1], high["velocity"][1])
        self.assertEqual((low["clear"], low["blocked_by"]), (True, None))
        self.assertEqual(self.json("aim", scene, "--from", "0,1,0", "--to", "500,1,0", "--speed", "10")["solutions"], [])

        start = ["throw", scene, "--from", "0,1,0", "--velocity"]
        self.refuses(2, "is not a number", *start, "0,nan,0")
        self.refuses(2, "--step: it must be above 0", *start, "0,0,0", "--step", "0")
        self.refuses(2, "--points: it must be from 1 to 1000000", *start, "0,0,0", "--points", "99999999999")

    def test_aim_through_a_window_and_count(self):
        scene = ROOT / "assets/scenes/grenade.json"
        start = ["aim", scene, "--from=-1,1.5,8", "--speed", 9, "--bounces", 9]
        found = self.json(*start, "--through", "0.6,1.8,2", "--spread", 200)
        # The frame's hole is 1.36 by 1.06 about (1, 1.55), and with the wall it reaches from z = 1.8 to 2.06.
        opening = found["opening"]
        self.assert_close([*opening["center"], opening["width"], opening["depth"]], [1, 1.55, 1.93, 1.06, 0.26], 0.01)
        low, high = found["solutions"]
        self.assertTrue(low["clear"])
        self.assertLess(high["spread"]["through"], low["spread"]["through"], "from above, the window is a slit")
        self.assertTrue(150 < low["spread"]["untouched"] <= low["spread"]["through"] < 200, low)
        closed = self.json(*start, "--through", "0.6,1.8,2", "--spread", 20, "--collider", "hull")["solutions"][0]
        self.assertEqual((closed["blocked_by"], closed["spread"]["through"]), ("house", 0))
        thrown = self.json("throw", scene, "--from=-1,1.5,8", "--velocity=" + ",".join(map(str, low["velocity"])), "--bounces", 9, "--spread", 200)
        self.assertEqual(thrown["spread"]["through"], low["spread"]["through"], "it finds the window by itself")
        self.refuses(1, "is in no opening", *start, "--through", "0,2,6")
        self.refuses(2, "--through needs --spread", "throw", scene, "--from", "0,1,5", "--velocity", "0,0,0", "--through", "1,1.5,2")
        self.refuses(2, "--to is required", *start)
        self.refuses(2, "do not go together", *start, "--to", "0,0,0", "--through", "0,0,0")

    def test_a_gdscript_preview_has_the_numbers(self):
        start = ["throw", self.scene({"model": "cube"}), "--from", "1,2,3", "--velocity=-4,0,0", "--layers", "0,31", "--radius", 0.25, "--script"]
        self.run_hitlab(*start, "a.gd")
        script = (self.folder / "a.gd").read_text()
        for line in ("start: Vector3 = Vector3(1, 2, 3)", "collision_layers: int = 2147483649", "radius: float = 0.25", "fuse: float = INF"):
            self.assertIn(f" var {line}\n", script)
        self.refuses(2, "must end in .cs or .gd", *start, "a.txt")

    def test_measure_and_girth(self):
        scene = self.scene({"model": "cube"}, {"model": "cube", "position": [3, 0, 0]})
        found = self.json("measure", scene, "--from=-1,-1,-1", "--to", "1,1,1")
        self.assert_close([found["length"], found["straight"]], [5 ** 0.5, 3 ** 0.5])
        self.assertAlmostEqual(self.json("measure", scene, "--from", "0,1,0", "--to", "0,0,1", "--method", "sweep")["length"], 1, delta=0.02)
        self.refuses(1, "No path over the surface: the points are on separate pieces. The straight distance is 3;",
                     "measure", scene, "--from", "0,1,0", "--to", "3,1,0")
        loop = self.json("girth", scene, "--at", "0,0,0", "--normal", "0,0,2")
        self.assertEqual((loop["length"], loop["tape"], loop["gaps"]), (4, 4, []))


if __name__ == "__main__":
    unittest.main()
