import csv
import json
import re
import shutil
import unittest
from xml.etree import ElementTree

from command import FIXTURES, MODELS, CommandTest

LOPSIDED = FIXTURES / "lopsided.json"
ODD_NAME = 'a "b" <c> & 模型'


def numbers(text):
    return [float(word) for word in re.findall(r"-?\d+\.?\d*(?:e-?\d+)?", text.split("(")[-1])]


class Fit(CommandTest):
    def test_fit_score_and_round_trip(self):
        chair = MODELS / "chair.obj"
        fitted = self.json("fit", chair, "--kind", "boxes", "-o", "c.json")
        self.assertGreater(fitted["agreement"], 0.97)
        self.assertAlmostEqual(fitted["agreement"] + fitted["phantom"] + fitted["leak"], 1)
        self.assertEqual(self.json("score", chair, "c.json")["agreement"], fitted["agreement"])
        for target, name in (("obj", "c.obj"), ("unreal", "c.fbx"), ("unity", "u.json")):
            self.run_hitlab("export", "c.json", "--to", target, "-o", name, "--model", chair)
            scored = self.json("score", chair, name)
            self.assertEqual(scored["parts"], fitted["parts"])
            self.assertAlmostEqual(scored["agreement"], fitted["agreement"], delta=0.003)
        self.assertAlmostEqual(self.json("score", "c.fbx")["agreement"], fitted["agreement"], delta=0.005)
        self.refuses(1, "is below 0.9", "score", chair, LOPSIDED, "--min-agreement", "0.9")
        self.refuses(2, "--parts: it must be from 1 to 999", "fit", chair, "--parts", "0", "-o", "x.json")

    def test_a_folder_is_mirrored_and_only_what_changed_is_refitted(self):
        shutil.copy(FIXTURES / "wedge.obj", self.write("in/sub/=wedge.obj", ""))
        shutil.copy(MODELS / "knot.obj", self.write("in/knot.obj", ""))
        self.write("in/bad.obj", "v 1 2")
        command = ["fit", "in", "--out-dir", "out", "--kind", "hull"]
        self.assertEqual(self.json(*command, code=1)["fitted"], 2)
        self.assertTrue((self.folder / "out/sub/=wedge.collider.json").exists())
        rows = list(csv.DictReader((self.folder / "out/summary.csv").read_text().splitlines()))
        self.assertEqual([row["model"] for row in rows], ["bad.obj", "knot.obj", "sub/=wedge.obj"])
        self.assertIn("vertex needs three numbers", rows[0]["problem"])
        shutil.copy(FIXTURES / "wedge.obj", self.folder / "in/bad.obj")
        result = self.json(*command)
        self.assertEqual((result["fitted"], result["unchanged"]), (1, 2))
        self.assertEqual(self.json(*command[:-1], "box", "--to", "godot")["fitted"], 3)

    def test_compare_recommends_a_box_for_a_box(self):
        self.run_hitlab("export", self.write("b.json", {"parts": [{"type": "box", "size": [1, 2, 3]}]}), "--to", "obj", "-o", "b.obj")
        rows = self.rows("compare", "b.obj", "--format", "csv")
        self.assertEqual(len({row["kind"] for row in rows}), 11)
        self.assertEqual([row["parts"] for row in rows if row["recommended"] == "true"], ["1"])

    def test_compare_for_contact_ranks_by_the_checks_and_a_step(self):
        wedge = [FIXTURES / "wedge.obj", "--for", "contact", "--copies", "9", "--parts", "2"]
        result = self.json("compare", *wedge, "--format", "json")
        best, *others = result["colliders"]
        self.assertEqual((result["engine"], best["kind"], best["passes"], best["recommended"]), ("bullet", "hull", True, True))
        self.assertTrue(all(not each["passes"] or each["step_ms"] >= best["step_ms"] for each in others))
        self.assertIn(("sphere", False, False), [(each["kind"], each["passes"], each["recommended"]) for each in others])
        (row,) = self.rows("compare", *wedge, "--shapes", "hull", "--max-gap", "1mm", "--format", "csv")
        self.assertEqual((row["collider"], row["top"]), ("hull of 4 vertices", ""))
        self.refuses(2, "need --for contact", "compare", wedge[0], "--max-gap", "1mm")


class Export(CommandTest):
    def export(self, target, name, *options, collider=LOPSIDED):
        self.notes = self.run_hitlab("export", collider, "--to", target, "-o", name, *options).stderr
        return (self.folder / name).read_text(errors="replace")

    def test_godot_against_values_worked_out_by_hand(self):
        text = self.export("godot", "a.tscn", "--name", ODD_NAME)
        box, sphere, capsule = (numbers(line) for line in re.findall(r"transform = .*", text)[:3])
        self.assert_close(box, [0, 0, 1, 0.28, 0.96, 0, -0.96, 0.28, 0, 1, 2, 3])
        self.assert_close(sphere, [1, 0, 0, 0, 1, 0, 0, 0, 1, -2, 1, 0.5])
        self.assert_close(capsule[1:9:3] + capsule[9:], [0.6, 0, 0.8, 1.5, -1, 3])
        self.assertIn("size = Vector3(2, 1, 0.5)", text)
        self.assertIn("radius = 0.25\nheight = 5.5", text)
        self.assertIn("data = PackedVector3Array(-3, 0, -2, -2, 2, -3, -1, 0, -2,", text)
        self.assertIn('source_name = "a \\"b\\" <c> & 模型"', text)

    def test_unity_against_values_worked_out_by_hand(self):
        body = json.loads(self.export("unity", "a.json", "--importer", "--model", FIXTURES / "wedge.obj"))["unity"]
        box, sphere, capsule, hull, mesh = body["parts"]
        self.assert_close([*box["position"].values(), *box["rotation"].values()], [-1, 2, 3, 0.1, -0.7, -0.1, 0.7])
        self.assert_close([*sphere["position"].values(), sphere["radius"]], [2, 1, 0.5, 0.75])
        self.assert_close([*capsule["rotation"].values(), capsule["height"]], [0.8 * 0.5 ** 0.5, 0, 0.6 * 0.5 ** 0.5, 0.5 ** 0.5, 5.5])
        self.assertIn({"x": -3, "y": 0, "z": -1}, hull["vertices"])
        self.assertEqual(mesh["triangles"][:3], [0, 3, 1])
        self.assertEqual((body["name"], body["boundsCenter"]), ("wedge", {"x": -0.5, "y": 1, "z": 1.5}))
        self.assertIn("class HitlabColliders", (self.folder / "HitlabColliders.cs").read_text())

    def test_unity_gets_at_most_255_triangles_a_hull(self):
        self.run_hitlab("fit", MODELS / "knot.obj", "--kind", "hull", "-o", "big.json")
        (hull,) = json.loads(self.export("unity", "a.json", collider="big.json"))["unity"]["parts"]
        self.assertIn(len(hull["triangles"]) // 3, range(180, 256))
        self.assertIn("was reduced", self.notes)

    def test_unreal_reads_back_with_its_names_and_geometry(self):
        self.export("unreal", "a.fbx", "--model", FIXTURES / "z_up_centimetres.fbx", "--name", ODD_NAME)
        self.assertIn("converted to", self.notes)
        info, name = self.json("info", "a.fbx"), ODD_NAME.replace('"', "'")
        self.assertEqual((info["groups"], info["file_unit"]), ([name], 0.01))
        self.assertEqual(info["collision_meshes"][:4], [f"{p}_{name}_0{i}" for i, p in enumerate(("UBX", "USP", "UCP", "UCX"))])
        self.assert_close(info["bounds"]["max"], [1.1, 3.3, 0.8], 1e-5)
        box, sphere, capsule = json.loads(self.export("unity", "back.json", collider="a.fbx"))["parts"][:3]
        self.assert_close(box["center"] + sorted(box["size"]), [1, 2, 3, 0.5, 1, 2], 1e-4)
        self.assert_close([sphere["radius"], capsule["radius"]], [0.75, 0.25], 2e-3)

    def test_names_stay_text_and_options_move_the_frame(self):
        for target in ("mjcf", "urdf"):
            self.assertIn(ODD_NAME, ElementTree.fromstring(self.export(target, "a.xml", "--name", ODD_NAME)).attrib.values())
        self.assertEqual(json.loads(self.export("gltf", "a.gltf", "--name", ODD_NAME))["nodes"][0]["name"], ODD_NAME)
        self.assertIn('pos="-2 -0.5 1" size="0.75"', self.export("mjcf", "a.xml"))
        self.assertIn("converted to", self.notes)
        self.assertIn('pos="-4 2 1" size="1.5"', self.export("mjcf", "a.xml", "--up-axis", "y", "--unit-scale", "2"))

    def test_a_failed_export_leaves_the_older_files_alone(self):
        self.write("r.urdf", "old")
        (self.folder / "r_mesh_4.stl").mkdir()
        self.refuses(1, "r_mesh_4.stl: cannot write it", "export", LOPSIDED, "--to", "urdf", "-o", "r.urdf")
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["r.urdf", "r_mesh_4.stl"])
        self.assertEqual((self.folder / "r.urdf").read_text(), "old")


if __name__ == "__main__":
    unittest.main()
