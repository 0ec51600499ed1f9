"""The Python module as it is installed. scripts/test python runs this."""
import json
import math
import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

import hitlab

ROOT = Path(__file__).resolve().parents[2]
HITLAB = os.environ.get("HITLAB", str(ROOT / "build" / "hitlab"))
MODELS = ROOT / "assets" / "models"
CHAIR = MODELS / "chair.obj"
CUBE, = hitlab.Collider([hitlab.Box((0, 0, 0), (1, 1, 1))]).meshes()
BALL = hitlab.Collider([hitlab.Sphere((0, 0, 0), 1)])


class InFolder(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def command(self, *arguments):
        return json.loads(subprocess.check_output([HITLAB, *map(str, arguments)], cwd=self.folder))


class Fitting(InFolder):
    def test_a_fit_and_its_score_are_those_of_the_commands(self):
        mesh = hitlab.load_mesh(CHAIR)
        collider = hitlab.fit(*mesh, max_gap=0.02)
        self.command("fit", CHAIR, "--for", "contact", "--max-gap", "2cm", "-o", "chair.json")
        self.assertEqual(json.loads(collider.to_json())["parts"], json.loads((self.folder / "chair.json").read_text())["parts"])
        collider.save(self.folder / "saved.json")
        printed = self.command("score", CHAIR, "saved.json", "--max-gap", "2cm")
        score = hitlab.score(*mesh, hitlab.load_collider(self.folder / "saved.json"), max_gap=0.02)
        self.assertEqual((score.agreement, score.gap, score.stands), (printed["agreement"], printed["gap"], True))

    def test_any_layout_and_type_of_array_will_do(self):
        vertices = np.asfortranarray(CUBE.vertices * (1, 2, 3), ">f4")
        box, = hitlab.fit(vertices, CUBE.triangles.astype(np.uint8)[::-1].tolist(), purpose="contact")
        np.testing.assert_allclose(box.size, (1, 2, 3))

    def test_every_kind_of_part_and_result_pickles(self):
        parts = [hitlab.Sphere((0, 1, 0), 0.5), hitlab.Capsule((0, 0, 0), (0, 1, 0), 0.2), hitlab.Cylinder((0, 0, 0), (1, 0, 0), 0.3),
                 hitlab.Box((0, 0, 0), (1, 2, 3)), hitlab.Hull(CUBE.vertices), CUBE]
        collider = hitlab.Collider(parts)
        copy = pickle.loads(pickle.dumps(collider))
        self.assertEqual(copy, collider)
        self.assertEqual([type(part) for part in copy], [type(part) for part in parts])
        self.assertEqual(copy.parts[4].triangles.shape, (12, 3))
        score = hitlab.score(*CUBE, collider)
        self.assertEqual(pickle.loads(pickle.dumps(score)), score)
        for result in (hitlab.World([BALL]).raycast((0, 0, 5), (0, 0, -1)), hitlab.geodesic(*CUBE, (0, 1, 0), (1, 0, 0)), CUBE):
            np.testing.assert_equal(tuple(pickle.loads(pickle.dumps(result))), tuple(result))

    def test_an_export_keeps_z_up_and_weighs_the_mesh(self):
        mesh = hitlab.Mesh(CUBE.vertices * (1, 2, 3) + (0, 0, 5), CUBE.triangles)
        hitlab.fit(*mesh, kind="box").export(self.folder / "box.xml", "mjcf", mesh=mesh, up="z", density=10)
        inertial = ElementTree.parse(self.folder / "box.xml").find(".//inertial")
        self.assertAlmostEqual(float(inertial.get("mass")), 60)
        np.testing.assert_allclose(np.array(inertial.get("pos").split(), float), (0, 0, 5), atol=1e-12)

    def test_a_robot(self):
        report = hitlab.fit_robot(ROOT / "assets/robots/sample_arm/arm.urdf", self.folder / "arm.yml", spheres=12)
        self.assertEqual(sum(link["parts"] for link in report["links"]), (self.folder / "arm.yml").read_text().count("radius"))

    def test_a_geodesic_unfolds_the_cube(self):
        found = hitlab.geodesic(*CUBE, (-0.5, -0.5, -0.5), (0.5, 0.5, 0.5))
        self.assertAlmostEqual(found.length, math.sqrt(5))
        self.assertAlmostEqual(np.linalg.norm(np.diff(found.path, axis=0), axis=1).sum(), math.sqrt(5))


class Casting(unittest.TestCase):
    def test_rays_and_spheres_meet_a_ball_where_the_closed_form_says(self):
        across = np.random.default_rng(1).uniform(-2, 2, (50_000, 2))
        origins = np.column_stack([across, np.full(len(across), 5)])
        for radius in (0, 0.5):
            hits = hitlab.World([BALL]).sweep(origins, (0, 0, -2), radius=radius)
            left = (1 + radius) ** 2 - (across ** 2).sum(axis=1)
            np.testing.assert_array_equal(hits.hit, left > 0)
            np.testing.assert_allclose(hits.distance[hits.hit], 5 - np.sqrt(left[left > 0]), atol=1e-9)
            np.testing.assert_allclose(hits.point[hits.hit], hits.normal[hits.hit], atol=1e-9)
            self.assertTrue(np.isinf(hits.distance[~hits.hit]).all() and np.isnan(hits.point[~hits.hit]).all())

    def test_a_ray_of_huge_numbers_leaves_the_others_their_hits(self):
        origins = np.tile([0.0, 10.0, 0.0], (50_000, 1))
        origins[0] = 1e308
        np.testing.assert_array_equal(hitlab.World([CUBE]).raycast(origins, (0, -1, 0)).distance[1:], 9.5)

    def test_instances_layers_limits_and_swept_shapes(self):
        moved = np.eye(4)
        moved[:3, 3] = 0, 3, 0
        world = hitlab.World([CUBE, hitlab.Instance(CUBE, moved, layer=2)])
        down = ((0, 10, 0), (0, -1, 0))
        self.assertEqual(world.raycast(*down).distance, [9.5])
        self.assertEqual(world.raycast(*down, layers=[2]).object, [1])
        self.assertEqual(world.raycast(*down, [9, 10]).object.tolist(), [-1, 0])
        np.testing.assert_allclose(world.sweep(*down, radius=0.2, height=2).distance, [8.5])
        np.testing.assert_allclose(world.sweep(*down, size=(4, 1, 1), rotation=(0, 0, 1, 1)).distance, [7.5])
        self.assertEqual(len(world.raycast(np.empty((0, 3)), (0, 1, 0)).distance), 0)

    def test_a_scene_is_loaded_with_its_names(self):
        world = hitlab.World.load(ROOT / "assets/robots/sample_arm/arm.urdf", split=True)
        self.assertEqual(world.names[world.raycast((1, 0.05, 0), (-1, 0, 0)).object[0]], "base")


class Faults(InFolder):
    def test_each_is_an_ordinary_exception_that_names_the_cause(self):
        vertices, triangles = CUBE
        with_nan = vertices.copy()
        with_nan[5, 1] = np.nan
        world = hitlab.World([CUBE])
        (self.folder / "cut.obj").write_text("v 0 0 0\nf 1 2 3\n")
        cases = [
            (ValueError, r"vertices must have the shape \(n, 3\), and has \(8, 2\)", lambda: hitlab.fit(vertices[:, :2], triangles)),
            (ValueError, r"vertices\[5, 1\] is NaN", lambda: hitlab.fit(with_nan, triangles)),
            (ValueError, r"triangles must have the shape \(n, 3\)", lambda: hitlab.score(vertices, triangles.ravel(), BALL)),
            (ValueError, "out of range for 8 vertices", lambda: hitlab.geodesic(vertices, triangles - 1, (0, 0, 0), (1, 1, 1))),
            (ValueError, "out of range for 8 vertices", lambda: hitlab.fit(vertices, triangles + np.int64([2 ** 32]))),
            (TypeError, "must hold integers", lambda: hitlab.fit(vertices, triangles * 1.0)),
            (TypeError, "real numbers", lambda: hitlab.fit("chair.obj", triangles)),
            (ValueError, "empty", lambda: hitlab.fit(vertices, [])),
            (ValueError, "no area", lambda: hitlab.fit(vertices * 0, triangles)),
            (ValueError, "beyond", lambda: hitlab.fit(vertices * 1e300, triangles)),
            (ValueError, "parts: it must be from 1 to 999", lambda: hitlab.fit(*CUBE, parts=0)),
            (ValueError, "max_gap: .*nan", lambda: hitlab.fit(*CUBE, max_gap=math.nan)),
            (ValueError, "none of box", lambda: hitlab.fit(*CUBE, shapes=["cone"])),
            (ValueError, r"directions\[1, 0\] is NaN", lambda: world.raycast((0, 0, 0), [(1, 0, 0), (math.nan, 0, 0)])),
            (ValueError, r"origins\[9999, 2\] is infinite", lambda: world.raycast([(0, 0, 5)] * 9999 + [(0, 0, math.inf)], (1, 0, 0))),
            (ValueError, "2 origins, 3 directions", lambda: world.raycast(np.ones((2, 3)), np.ones((3, 3)))),
            (ValueError, "last row", lambda: hitlab.World([hitlab.Instance(BALL, np.ones((4, 4)))])),
            (ValueError, "radius", lambda: hitlab.Collider([hitlab.Sphere((0, 0, 0), -1)])),
            (ValueError, "radius is NaN", lambda: hitlab.Collider([hitlab.Sphere((0, 0, 0), math.nan)])),
            (ValueError, "cut.obj.*out of range", lambda: hitlab.load_mesh(self.folder / "cut.obj")),
            (FileNotFoundError, "lost.stl", lambda: hitlab.load_mesh("lost.stl")),
            (OSError, "cannot write", lambda: BALL.save(self.folder / "nowhere" / "ball.json"))]
        for kind, words, call in cases:
            with self.subTest(words), self.assertRaisesRegex(kind, words):
                call()


class Threads(unittest.TestCase):
    def test_other_threads_run_during_a_long_call_and_ctrl_c_ends_it(self):
        # A shell's background job starts with Ctrl-C ignored.
        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
        # Neither call would end for many minutes, and the thread that interrupts it could not run without the lock.
        knot = hitlab.load_mesh(MODELS / "knot.obj")
        world = hitlab.World([knot] * 2000)
        for call in (lambda: hitlab.fit(*knot, kind="hulls", parts=64, effort=100),
                     lambda: world.sweep((0, 0.7, 5), (0, 0, -1), np.full(2_000_000, 9.0), size=(1, 1, 1))):
            threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
            with self.assertRaises(KeyboardInterrupt):
                call()


class Manual(InFolder):
    def test_its_example_runs(self):
        example = (ROOT / "docs/python.md").read_text().split("```python")[1].split("```")[0]
        (self.folder / "assets").symlink_to(ROOT / "assets")
        printed = subprocess.check_output([sys.executable, "-B", "-c", example], cwd=self.folder, text=True)
        self.assertEqual(printed.splitlines()[-1], "[1.53]")
        self.assertEqual(ElementTree.parse(self.folder / "chair.xml").getroot().tag, "mujoco")


class OnDask(InFolder):
    def test_a_cluster_fits_what_one_process_does_and_survives_a_bad_mesh(self):
        models = Path(shutil.copytree(MODELS / "props", self.folder / "models"))
        names = sorted(path.name for path in models.glob("*.obj"))
        (models / "broken.stl").write_text("solid\nfacet normal")
        done = subprocess.run([sys.executable, "-B", ROOT / "examples/dask_fit/fit_data_set.py", models, "out"], cwd=self.folder,
                              capture_output=True, text=True, timeout=600)
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertIn("broken.stl: failed:", done.stderr)
        self.assertEqual(sorted(path.name for path in (self.folder / "out").iterdir()), [f"{name}.collider.json" for name in names])
        for name in names:
            alone = hitlab.fit(*hitlab.load_mesh(models / name), purpose="contact")
            self.assertEqual((self.folder / "out" / f"{name}.collider.json").read_text(), alone.to_json())


if __name__ == "__main__":
    unittest.main()
