"""The command, a batch, Python and the real window get the same requests, and accept, refuse and answer alike."""
import csv
import json
import shutil
import subprocess
import sys
import tempfile
import unittest
import warnings
from pathlib import Path

import hitlab

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests" / "ui"))
from driver import HITLAB, Window

TABLE = ROOT / "assets/models/props/table.obj"
ARM = ROOT / "assets/robots/sample_arm/arm.urdf"
OPTION_NAMES = {"purpose": "for", "mesh_triangles": "triangles"}

# Each request as Python's keywords, and as what a user does in the window.
ACCEPTED = [
    ({}, lambda window: None),
    ({"parts": 1}, lambda window: window.set("Max parts", 1)),
    ({"max_gap": 0.02}, lambda window: window.type_into("Ignore detail under", "2cm")),
    ({"shapes": ["hull"], "hull_vertices": 1000},
     lambda window: (window.click("Boxes##allowed", "Spheres##allowed", "Capsules##allowed"), window.set("Hull vertices", 1000))),
    ({"kind": "boxes", "parts": 3}, lambda window: (window.click("For shots", "Boxes"), window.set("Max parts", 3))),
    ({"kind": "boxes", "parts": 1, "target": 0.9},
     lambda window: (window.click("For shots", "Boxes", "Use the fewest parts"), window.set("Max parts", 1))),
]
REFUSED = [
    ({"parts": 1000}, "it must be from 1 to 999, and is 1000"),
    ({"hull_vertices": 3}, "it must be from 4 to 1000000, and is 3"),
    ({"hull_vertices": 1000001}, "it must be from 4 to 1000000, and is 1000001"),
    ({"effort": 0}, "it must be above 0, and is 0"),
    ({"max_gap": -1}, "it must be above 0, and is -1"),
    ({"shapes": ["cone"]}, "is none of box, hull, capsule, sphere, cylinder, mesh"),
    ({"shapes": ["box"], "kind": "hulls"}, "not both"),
    ({"purpose": "shots", "shapes": ["box"]}, "for shots, use"),
    ({"purpose": "contact", "target": 0.9}, "are for shots"),
]


def spelled(keywords):
    return [f"--{OPTION_NAMES.get(name, name).replace('_', '-')}={','.join(value) if isinstance(value, list) else value}"
            for name, value in keywords.items()]


def without_time(report):
    return {name: value for name, value in report.items() if name != "seconds"}


class Faces(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        (self.folder / "in").mkdir()
        self.model = Path(shutil.copy(TABLE, self.folder / "in"))
        shutil.copy(TABLE.with_name("samples.mtl"), self.folder / "in")
        self.mesh = hitlab.load_mesh(self.model)

    def command(self, *arguments):
        return subprocess.run([HITLAB, *map(str, arguments)], cwd=self.folder, capture_output=True, text=True)

    def assert_same_parts(self, path, collider):
        """A stored collider is read back before it is written, which may reorder a hull and round a rotation."""
        def corners(meshes):
            return [sorted(map(tuple, mesh.vertices.round(9).tolist())) for mesh in meshes]
        self.assertEqual(corners(hitlab.load_collider(path).meshes()), corners(collider.meshes()))

    def test_an_accepted_fit_gives_the_same_collider_figures_and_verdict(self):
        verdicts = []
        for number, (keywords, in_window) in enumerate(ACCEPTED):
            with self.subTest(**keywords):
                with warnings.catch_warnings(record=True) as caught:
                    warnings.simplefilter("always")
                    collider = hitlab.fit(*self.mesh, **keywords)
                falls_short = [warning.category for warning in caught] == [hitlab.ShortfallWarning]
                verdicts.append(falls_short)

                single = self.command("fit", self.model, "-o", "single.json", *spelled(keywords))
                self.assertEqual(single.returncode, int(falls_short), single.stderr)
                self.assertEqual(without_time(json.loads(single.stdout)), without_time(collider.report))
                self.assert_same_parts(self.folder / "single.json", collider)

                batch = self.command("fit", "in", "--out-dir", f"out{number}", *spelled(keywords))
                self.assertEqual(batch.returncode, int(falls_short), batch.stderr)
                self.assert_same_parts(self.folder / f"out{number}/table.collider.json", collider)
                row, = csv.DictReader((self.folder / f"out{number}/summary.csv").read_text().splitlines())
                self.assertEqual(float(row["agreement"]), collider.report["agreement"])

                with Window(self.model, size=(1280, 1100)) as window:
                    window.click("Fit", "More")
                    in_window(window)
                    window.click("Fit##run")
                    self.assertEqual("out of reach" in " ".join(window.state["notices"]), falls_short)
                    window.click("Export…", "Collider file")
                    window.enter(str(self.folder / f"window{number}.json"))
                self.assert_same_parts(self.folder / f"window{number}.json", collider)
        self.assertEqual(verdicts, [False, True, False, False, False, True])

    def test_a_bad_request_is_refused_in_the_same_words(self):
        for keywords, words in REFUSED:
            with self.subTest(**keywords):
                with self.assertRaisesRegex(ValueError, words):
                    hitlab.fit(*self.mesh, **keywords)
                for target in ([self.model, "-o", "single.json"], ["in", "--out-dir", "out"]):
                    refused = self.command("fit", *target, *spelled(keywords))
                    self.assertEqual(refused.returncode, 2)
                    self.assertIn(words, refused.stderr)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["in"])

    def test_the_window_stops_at_the_same_limits(self):
        with Window(self.model, size=(1280, 1100)) as window:
            window.click("Fit", "More")
            window.set("Hull vertices", 3)
            window.click("Boxes##allowed", "Spheres##allowed", "Capsules##allowed")
            window.set("Max parts", 0)
            window.click("Fit##run", "Export…", "Collider file")
            window.enter(str(self.folder / "window.json"))
        with self.assertWarns(hitlab.ShortfallWarning):
            smallest = hitlab.fit(*self.mesh, shapes=["hull"], hull_vertices=4, parts=1)
        self.assert_same_parts(self.folder / "window.json", smallest)

    def test_a_score_and_an_export_are_the_same(self):
        collider = hitlab.fit(*self.mesh, kind="hull")
        collider.save(self.folder / "in/table.collider.json")
        printed = json.loads(self.command("score", self.model, "in/table.collider.json", "--max-gap=0.05").stdout)
        score = vars(hitlab.score(*self.mesh, collider, max_gap=0.05))
        self.assertEqual(score, {name: value for name, value in printed.items() if name not in ("seconds", "worst_gap")})

        body = {"body": "moving", "mass": 3, "friction": 0.5, "layer": 4}
        for face in ("python", "single"):
            (self.folder / face).mkdir()
        collider.export(self.folder / "python/table.collider.json", "unity", mesh=self.mesh, name="table", **body)
        self.command("export", "in/table.collider.json", "--model", self.model, "--to=unity", "-o", "single/table.collider.json", *spelled(body))
        self.command("export", "in", "--to=unity", "--out-dir", "batch", *spelled(body))
        files = [json.loads((self.folder / face / "table.collider.json").read_text())["unity"]["physics"]
                 for face in ("python", "single", "batch")]
        self.assertEqual(files[0]["mass"], 3)
        self.assertEqual(files, [files[0]] * 3)
        with self.assertRaisesRegex(ValueError, "not both"):
            collider.export(self.folder / "both.xml", "mjcf", mass=1, density=1)
        self.assertIn("not both", self.command("export", "in", "--to=mjcf", "--out-dir=both", "--mass=1", "--density=1").stderr)

    def test_a_robot_is_the_same(self):
        keywords = {"parts": 1, "max_gap": 0.001}
        with self.assertWarnsRegex(hitlab.ShortfallWarning, "the gap is above"):
            report = hitlab.fit_robot(ARM, self.folder / "python.urdf", **keywords)
        single = self.command("robot", ARM, "-o", "single.urdf", *spelled(keywords))
        self.assertEqual((single.returncode, json.loads(single.stdout)["links"]), (1, report["links"]))
        with Window(ARM, "--split") as window:
            window.click("Robot")
            window.click("Rules for links")
            window.set("Max parts", 1)
            window.type_into("Gap of links", "1mm")
            window.click("Fit all links")
            self.assertIn("the gap is above", " ".join(window.state["notices"]))
            widest = 1000 * max(link["gap"] or 0 for link in report["links"])
            self.assertEqual(window.shown("Colliders"), f"{sum(link['parts'] for link in report['links'])} parts, within {widest:.1f} mm")

        with self.assertRaisesRegex(ValueError, "allow no other"):
            hitlab.fit_robot(ARM, self.folder / "bad.urdf", spheres=9, shapes=["box"])
        self.assertIn("allow no other", self.command("robot", ARM, "-o", "bad.urdf", "--spheres=9", "--shapes=box").stderr)


if __name__ == "__main__":
    unittest.main()
