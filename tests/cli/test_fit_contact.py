"""fit --for contact, and the checks that fit and score print."""
import json
import unittest

from command import FIXTURES, MODELS, CommandTest

PROPS = MODELS / "props"
SHAPES = FIXTURES / "shapes"


class FitForContact(CommandTest):
    def parts(self, name="a.json"):
        return json.loads((self.folder / name).read_text())["parts"]

    def test_a_crate_is_its_own_box(self):
        figures = self.json("fit", PROPS / "crate.obj", "--for", "contact", "-o", "a.json")
        self.assertEqual([figures[key] for key in ("parts", "uncovered", "stands", "top", "passes")], [1, 0, True, None, True])
        self.assert_close([figures["gap"], figures["bulge"], figures["max_gap"]], [0.035, 0.035, 0.075 * 0.8 * 3**0.5])
        self.assert_close(self.parts()[0]["size"], [0.8] * 3)

    def test_score_repeats_the_fits_figures_without_its_options(self):
        fitted = self.json("fit", SHAPES / "bin.obj", "--up", "z", "--for", "contact", "-o", "a.json")
        scored = self.json("score", SHAPES / "bin.obj", "a.json")
        for key in ("parts", "agreement", "gap", "stands", "top"):
            self.assertEqual(scored[key], fitted[key])

    def test_worst_gap_sees_what_is_within_the_tolerance(self):
        self.run_hitlab("fit", SHAPES / "bin.obj", "--up", "z", "--for", "contact", "-o", "a.json")
        collider = json.loads((self.folder / "a.json").read_text())
        floor = min(collider["parts"], key=lambda part: part["center"][1])
        floor["size"][1] += 0.0028
        floor["center"][1] += 0.0014
        figures = self.json("score", SHAPES / "bin.obj", self.write("b.json", collider), "--max-gap", "2mm")
        self.assert_close([figures["worst_gap"], figures["max_gap"]], [0.0028, 0.002], 1e-6)
        self.assertFalse(figures["passes"])

    def test_lengths_take_units(self):
        for text in ("0.0508", "50.8mm", "5.08 cm", "0.0508m", "2in"):
            figures = self.json("fit", PROPS / "crate.obj", "--kind", "box", "--max-gap", text, "--tolerance", text, "-o", "a.json")
            self.assert_close([figures["max_gap"]], [0.0508])
        for text, words in (("2ft", "a length such as"), ("mm", "a length such as"), ("0mm", "above 0"), ("nan", "not a number")):
            self.refuses(2, words, "fit", PROPS / "crate.obj", "--max-gap", text, "-o", "a.json")

    def test_a_fit_uses_only_the_shapes_that_its_engine_and_body_can_have(self):
        fit = ["fit", SHAPES / "peg.obj", "--up", "z", "--for", "contact"]
        for options, shape in (([], "cylinder"), (["--shapes", "box,hull"], "hull")):
            self.run_hitlab(*fit, *options, "-o", "a.json")
            self.assertEqual([part["type"] for part in self.parts()], [shape])
        self.run_hitlab(*fit, "--to", "mjcf", "-o", "a.xml")
        self.assertIn('type="cylinder"', (self.folder / "a.xml").read_text())
        self.assertNotIn("cylinder", self.run_hitlab(*fit, "--to", "unity", "-o", "a.json").stderr)

        for options, has_mesh in (([], True), (["--body", "moving"], False)):
            self.assertTrue(self.json("fit", SHAPES / "road_lip.obj", *options, "-o", "a.tscn")["floors"])
            self.assertEqual("ConcavePolygonShape3D" in (self.folder / "a.tscn").read_text(), has_mesh)

    def test_nodes_and_materials_can_be_left_out(self):
        def box(name, half, low, high):
            corners = "".join(f"v {x} {y} {z}\n" for x in (-half, half) for y in (low, high) for z in (-half, half))
            return f"{name}\n{corners}f -8 -7 -5 -6\nf -4 -2 -1 -3\nf -8 -4 -3 -7\nf -6 -5 -1 -2\nf -8 -6 -2 -4\nf -7 -3 -1 -5\n"

        tree = self.write("tree.obj", box("o Trunk", 0.2, 0, 3) + box("o Crown\nusemtl Leaves.001", 1.5, 2, 5))
        for name in ("crown", "LEAVES*"):
            self.assertTrue(self.json("fit", tree, "--leave-out", name, "-o", "a.json")["passes"])
            self.assert_close([length for part in self.parts() for length in part["size"]], [0.4, 3, 0.4])
        self.assertEqual([self.json("score", tree, "a.json", *options)["passes"] for options in ([], ["--leave-out", "Crown"])], [False, True])
        self.refuses(0, 'no node or material is called "leaf"', "fit", tree, "--leave-out", "leaf", "-o", "a.json")
        self.refuses(1, "all of it is left out", "fit", tree, "--leave-out", "*", "-o", "a.json")

    def test_the_player_can_be_chosen(self):
        door = SHAPES / "arch_1x2.obj"
        self.assertEqual([self.json("fit", door, *options, "-o", "a.json")["passage"] for options in ([], ["--player-height", "2.1"])], [True, None])
        self.refuses(2, "at least twice its radius", "fit", door, "--player-radius", "1", "-o", "a.json")

    def test_a_gap_out_of_reach_still_writes_the_best(self):
        done = self.run_hitlab("fit", PROPS / "table.obj", "--for", "contact", "--parts", "2", "-o", "a.json", code=1)
        self.assertRegex(done.stderr, r"which is [\d.]+ cm more than the 13.7 cm allowed, at [-\d.e]+,[-\d.e]+,[-\d.e]+\.")
        self.assertIn("It takes 5 parts.", done.stderr)
        self.assertEqual(len(self.parts()), json.loads(done.stdout)["parts"])
        self.assertLessEqual(len(self.parts()), 2)

    def test_options_that_do_not_go_together(self):
        fit = ["fit", PROPS / "crate.obj", "-o", "a.json"]
        self.refuses(2, "needs --for contact", *fit, "--for", "shots", "--shapes", "box")
        self.refuses(2, "is none of box", *fit, "--for", "contact", "--shapes", "box,cone")
        self.refuses(2, "are for shots", *fit, "--for", "contact", "--target", "0.9")

    def test_warnings(self):
        model = self.write("big.obj", "v 0 0 0\nv 60 0 0\nv 0 60 0\nv 0 0 60\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")
        self.refuses(0, "--unit mm", "fit", model, "--for", "contact", "-o", "a.json")
        self.assertEqual(self.run_hitlab("fit", model, "--unit", "mm", "--for", "contact", "-o", "a.json").stderr, "")


if __name__ == "__main__":
    unittest.main()
