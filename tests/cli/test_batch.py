import csv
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


if __name__ == "__main__":
    unittest.main()
