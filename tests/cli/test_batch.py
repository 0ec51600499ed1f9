import csv
import json
import re
import shutil
import unittest

from command import FIXTURES, CommandTest

BRACKET_IN_MILLIMETRES = "v 0 0 0\nv 80 0 0\nv 0 60 0\nv 0 0 50\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"


class Batch(CommandTest):
    def setUp(self):
        super().setUp()
        shutil.copy(FIXTURES / "wedge.obj", self.write("in/wedge.obj", ""))

    def counts(self, *options, code=0):
        result = self.json("fit", "in", "--for", "contact", "--out-dir", "out", *options, code=code)
        return result["fitted"], result["exported"], result["unchanged"]

    def test_only_other_options_of_the_fit_fit_again(self):
        self.assertEqual(self.counts(), (1, 0, 0))
        # Of these two, only Godot has cylinders.
        self.assertEqual(self.counts("--to", "godot"), (0, 1, 0))
        self.assertEqual(self.counts("--to", "unity"), (0, 1, 0))
        self.assertEqual(self.counts("--to", "unity"), (0, 0, 1))
        self.assertEqual(self.counts("--refit"), (1, 0, 0))
        self.assertEqual(self.counts("--max-gap", "2cm"), (1, 0, 0))
        self.assertEqual((self.folder / "out/sheet.png").read_bytes()[1:4], b"PNG")

    def test_a_table_that_cannot_be_written_costs_nothing_else(self):
        self.write("out/summary.csv/in the way", "")
        self.refuses(1, "summary.csv: cannot write it: it is a folder; the other files are written", "fit", "in", "--out-dir", "out")
        self.assertTrue((self.folder / "out/wedge.collider.json").exists())
        self.assertTrue((self.folder / "out/sheet.png").exists())

    def test_says_what_falls_short_and_what_it_leaves_out(self):
        self.write("in/bracket.obj", BRACKET_IN_MILLIMETRES)
        self.write("in/statue.blend", "")
        said = self.run_hitlab("fit", "in", "--for", "contact", "--shapes", "box", "--parts", 1, "--out-dir", "out", code=1).stderr
        for words in ("bracket.obj: it is 80 m across", "--unit mm", "statue.blend", "It bulges"):
            self.assertIn(words, said)
        rows = list(csv.DictReader((self.folder / "out/summary.csv").read_text().splitlines()))
        self.assertEqual([row["passes"] for row in rows], ["false", "false"])
        self.assertGreater(float(rows[0]["gap"]), float(rows[0]["max_gap"]))


class Choices(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("in/bracket.obj", BRACKET_IN_MILLIMETRES)

    def fit(self, *options: object, code: int = 0) -> str:
        return self.run_hitlab("fit", "in", "--out-dir", "out", *options, code=code).stderr

    def stored(self, *names: str) -> list[object]:
        settings = json.loads((self.folder / "out/.hitlab/settings.json").read_text())["settings"]
        return [settings[name] for name in names]

    def test_an_option_replaces_only_itself_and_what_cannot_go_with_it(self) -> None:
        self.fit("--max-gap", "5mm", "--unit", "mm", "--up", "z", "--shapes", "hull")
        said = self.fit("--to", "godot", "--body", "moving")
        self.assertIn("Using the stored options --shapes hull --max-gap 0.005 --unit mm --up z;", said)
        self.assertIn("written without fitting", said)
        said = self.fit("--to", "godot", "--max-gap", "4mm")
        self.assertRegex(said, r"Fitting 1 model again.* now with --max-gap 0.004, and no longer with --max-gap 0.005.\n\[1/1\]")
        self.assertIn("RigidBody3D", (self.folder / "out/bracket.collider.tscn").read_text())
        names = ("for", "kind", "shapes", "target", "max_gap", "scale", "up")
        for options, right in [(["--kind", "hulls", "--target", 0.5], ["shots", "hulls", [], 0.5]),
                               (["--parts", 2], ["shots", "hulls", [], 0.5]),
                               (["--for", "contact"], ["contact", "primitives", [], None])]:
            self.fit(*options)
            self.assertEqual(self.stored(*names), [*right, 0.004, 0.001, "z"])
        self.fit("--reset-options", "--unit", "cm", "--to", "godot")
        self.assertEqual(self.stored("max_gap", "parts", "scale", "up"), [0, 16, 0.01, "y"])
        self.assertIn("StaticBody3D", (self.folder / "out/bracket.collider.tscn").read_text())

    def test_a_new_fit_is_merged_into_an_edited_godot_scene(self) -> None:
        self.fit("--to", "godot", "--unit", "mm")
        scene = self.folder / "out/bracket.collider.tscn"
        scene.write_text(scene.read_text() + '\n[node name="lamp" type="OmniLight3D" parent="."]\n')
        for shape, godots in (("box", "BoxShape3D"), ("sphere", "SphereShape3D")):
            self.fit("--to", "godot", "--kind", shape)
            self.assertIn('name="lamp"', scene.read_text())
            self.assertEqual(re.findall(r'sub_resource type="(\w+)"', scene.read_text()), [godots])
        self.assertEqual(list(self.folder.glob("out/*.bak")), [])

    def test_an_edited_collider_file_and_a_body_reach_every_export(self) -> None:
        self.fit("--unit", "mm")
        path = self.folder / "out/bracket.collider.json"
        collider = json.loads(path.read_text())
        collider["parts"].append({"type": "sphere", "name": "knob", "radius": 0.01})
        path.write_text(json.dumps(collider))
        self.assertIn("was edited", self.fit("--to", "godot", "--mass", "3", "--body", "moving"))
        self.run_hitlab("export", "out", "--to", "godot", "--out-dir", "other")
        for folder in ("out", "other"):
            self.assertRegex((self.folder / folder / "bracket.collider.tscn").read_text(), r'(?s)\nmass = 3\n.*name="knob"')

    def test_damaged_options_fail_the_batch(self) -> None:
        self.fit("--unit", "mm")
        before = (self.folder / "out/bracket.collider.json").read_text()
        self.write("out/.hitlab/settings.json", "<<<<<<< ours")
        self.assertIn("settings.json: it has a merge conflict", self.fit(code=1))
        self.assertEqual((self.folder / "out/bracket.collider.json").read_text(), before)
        self.assertIn("unchanged", self.fit("--reset-options", "--unit", "mm"))
        self.assertEqual((self.folder / "out/.hitlab/settings.json.bak").read_text(), "<<<<<<< ours")

    def test_a_doubt_comes_before_the_fit(self) -> None:
        self.assertRegex(self.fit("--kind", "box"), r"(?s)--unit mm.*\[1/1\]")

    def test_no_export_takes_a_model_that_has_changed_or_is_gone(self) -> None:
        self.fit("--unit", "mm")
        shutil.copy(self.folder / "out/bracket.collider.json", self.folder / "in")
        single = ["export", "out/bracket.collider.json", "--model", "in/bracket.obj", "--to", "godot", "-o", "a.tscn"]
        written, loose = (["export", folder, "--to", "godot", "--out-dir", "game"] for folder in ("out", "in"))
        self.run_hitlab(*single, "--unit", "cm", "--up", "z")
        self.write("in/bracket.obj", BRACKET_IN_MILLIMETRES.replace("80", "81"))
        for command in (single, written, loose):
            self.refuses(1, "has changed", *command)
        self.assertEqual(list(self.folder.glob("game/*.tscn")), [])
        for command in (single, written, loose):
            self.run_hitlab(*command, "--force")

        (self.folder / "in/bracket.obj").rename(self.write("moved/bracket.obj", ""))
        self.refuses(1, "its models are no longer in", *written)
        self.refuses(1, "its model is not in", *loose)
        self.run_hitlab("fit", "moved", "--out-dir", "out")
        self.run_hitlab(*written)


if __name__ == "__main__":
    unittest.main()
