import unittest

from command import CommandTest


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

    def test_measure_and_girth(self):
        scene = self.scene({"model": "cube"}, {"model": "cube", "position": [3, 0, 0]})
        found = self.json("measure", scene, "--from=-1,-1,-1", "--to", "1,1,1")
        self.assert_close([found["length"], found["straight"]], [5 ** 0.5, 3 ** 0.5])
        self.assertAlmostEqual(self.json("measure", scene, "--from", "0,1,0", "--to", "0,0,1", "--method", "sweep")["length"], 1, delta=0.02)
        self.refuses(1, "No path over the surface", "measure", scene, "--from", "0,1,0", "--to", "3,1,0")
        loop = self.json("girth", scene, "--at", "0,0,0", "--normal", "0,0,2")
        self.assertEqual((loop["length"], loop["tape"], loop["gaps"]), (4, 4, []))


if __name__ == "__main__":
    unittest.main()
