"""A model in the wrong unit, or on its side, is questioned before the work."""
import os
import subprocess
import time
import unittest

from command import HITLAB, MODELS, CommandTest


def boxes(*corners, scale=1, z_up=False):
    """An OBJ of boxes, each given by its lowest and its highest corner with Y up."""
    lines = []
    for number, (low, high) in enumerate(corners):
        for corner in range(8):
            x, y, z = (scale * (high if corner >> axis & 1 else low)[axis] for axis in range(3))
            lines.append(f"v {x} {-z} {y}" if z_up else f"v {x} {y} {z}")
        for face in ((1, 3, 4, 2), (5, 6, 8, 7), (1, 2, 6, 5), (3, 7, 8, 4), (1, 5, 7, 3), (2, 4, 8, 6)):
            lines.append("f " + " ".join(str(8 * number + index) for index in face))
    return "\n".join(lines)


CABINET = [((-0.4, 0, -0.3), (0.4, 1.8, 0.3))]
ROOM = [((-4, -0.2, -4), (4, 0, 4)), ((-4, 0, -4), (4, 2.5, -3.8)), ((-4, 0, 3.8), (4, 2.5, 4))]


class Doubts(CommandTest):
    def hints(self, *arguments, code=0):
        return [line for line in self.run_hitlab(*arguments, code=code).stderr.splitlines() if "looks as if" in line]

    def test_a_prop_is_questioned_until_it_is_read_rightly(self):
        for options, hint, fix in [({"scale": 1000}, "add --unit mm", "--unit=mm"), ({"scale": 100}, "--unit cm", "--unit=cm"),
                                   ({"z_up": True}, "add --up z", "--up=z")]:
            with self.subTest(hint):
                fit = ["fit", self.write("cabinet.obj", boxes(*CABINET, **options)), "--kind", "box", "-o", "box.json"]
                found, = self.hints(*fit)
                self.assertIn(hint, found)
                self.assertEqual(self.hints(*fit, fix), [])
                self.assertEqual(self.hints("score", "cabinet.obj", "box.json"), [])

    def test_what_is_right_is_not_questioned(self):
        picture = self.write("picture.obj", boxes(((-0.5, -0.4, 0), (0.5, 0.4, 0.05))))
        for model in [picture, self.write("cabinet.obj", boxes(*CABINET)), *MODELS.rglob("*.obj")]:
            self.assertEqual(self.hints("fit", model, "--kind", "box", "-o", "box.json"), [], model)
        wall = self.write("wall.obj", boxes(((-6, 0, -0.1), (6, 8, 0.1)), ((-6, -0.1, -1), (6, 0, 1))))
        for level in (self.write("room.obj", boxes(*ROOM)), self.write("hall.obj", boxes(*ROOM, scale=10)), wall):
            self.assertEqual(self.hints("throw", level, "--from", "0,1,0.5", "--velocity", "1,0,0"), [], level)

    def test_a_level_in_millimetres_is_not_walked(self):
        room = self.write("room.obj", boxes(*ROOM, scale=1000))
        refused = self.run_hitlab("check", room, "--from", "0,0,0", code=1).stderr.splitlines()
        self.assertIn("--unit mm", refused[0])
        self.assertIn("too large to walk", refused[1])
        self.assertEqual(self.hints("check", room, "--from", "0,0,0", "--unit", "mm"), [])
        self.assertEqual(self.hints("walk", room, "--from", "0,0,0", "--to", "3,0,0", "--unit", "m"), [])

    def test_a_level_on_its_side_is_questioned(self):
        room = self.write("room.obj", boxes(*ROOM, z_up=True))
        throw = ["throw", room, "--from", "0,1,0", "--velocity", "1,0,0"]
        self.assertIn("add --up z", self.hints(*throw)[0])
        self.assertEqual(self.hints(*throw, "--up", "z"), [])

    def test_the_hint_comes_before_the_work(self):
        knot = "\n".join("v " + " ".join(str(100 * float(x)) for x in line.split()[1:4]) if line.startswith("v ") else line
                         for line in (MODELS / "knot.obj").read_text().splitlines() if not line.startswith("mtllib"))
        slow = [HITLAB, "fit", "knot.obj", "--kind", "hulls", "--parts", "200", "--effort", "100", "-o", "knot.json"]
        self.write("knot.obj", knot)
        with subprocess.Popen(slow, cwd=self.folder, stderr=subprocess.PIPE, text=True) as fit:
            first = fit.stderr.readline()
            is_written = (self.folder / "knot.json").exists()
            fit.kill()
        self.assertIn("looks as if", first)
        self.assertFalse(is_written)


class Leftovers(CommandTest):
    def test_the_temporary_file_of_a_killed_run_is_cleared(self):
        stale, fresh, foreign = (self.write(name, "") for name in (".hitlab-0123abcd.tmp", ".hitlab-4567abcd.tmp", ".hitlab-notes.tmp"))
        for path in (stale, foreign):
            os.utime(path, (time.time() - 3600,) * 2)
        self.run_hitlab("fit", MODELS / "props/crate.obj", "--kind", "box", "-o", "box.json")
        self.assertEqual([path.exists() for path in (stale, fresh, foreign)], [False, True, True])

    def test_a_nul_in_a_name_does_not_reach_a_csv(self):
        scene = self.scene({"name": "a\0b", "model": "cube"})
        self.assertEqual(self.rows("cast", scene, "--rays", "-", stdin="0,5,0,0,-1,0")[0]["object"], "a\ufffdb")

    def test_a_limit_of_the_player_is_named(self):
        self.refuses(1, "from 0.000001 to 1000000", "check", self.scene({"model": "plane"}), "--from", "0,0,0", "--radius", "1e9")


if __name__ == "__main__":
    unittest.main()
