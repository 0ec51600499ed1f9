"""The Python snippet and the names of the released manual still work. scripts/test python runs this."""
import contextlib
import io
import pickle
import shutil
import tempfile
import unittest
from pathlib import Path

import hitlab

ASSETS = Path(__file__).resolve().parents[2] / "assets"
SNIPPET = """
import hitlab

mesh = hitlab.load_mesh("assets/models/chair.obj")
collider = hitlab.fit(mesh.vertices, mesh.triangles, purpose="contact")
print(collider, hitlab.score(*mesh, collider).gap)
collider.export("chair.xml", "mjcf", mesh=mesh)

world = hitlab.World([collider])
hits = world.raycast(origins=[(0, 2, 0), (5, 2, 0)], directions=(0, -1, 0))
print(hits.distance[hits.hit])
"""
DOWN = (0, -1, 0)


class ReleasedManual(unittest.TestCase):
    def setUp(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        self.enterContext(contextlib.chdir(folder))
        shutil.copytree(ASSETS, "assets")
        self.cube = hitlab.Collider([hitlab.Box((0, 0, 0), (1, 1, 1))]).meshes()[0]

    def test_the_snippet(self):
        names = {}
        with contextlib.redirect_stdout(io.StringIO()):
            exec(SNIPPET, names)
        self.assertEqual(list(names["hits"].hit), [True, False])
        self.assertIn("<mujoco", Path("chair.xml").read_text())

    def test_parts_and_collider_files(self):
        corners = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)]
        parts = [hitlab.Box((0, 0, 0), (1, 2, 3)), hitlab.Sphere((0, 0, 0), 1), hitlab.Capsule((0, 0, 0), (0, 1, 0), 1),
                 hitlab.Cylinder((0, 0, 0), (0, 1, 0), 1), hitlab.Hull(corners), hitlab.Mesh(corners, [(0, 1, 2)])]
        hitlab.Collider(parts).save("all.json")
        collider = pickle.loads(pickle.dumps(hitlab.load_collider("all.json")))
        self.assertEqual([type(part) for part in collider.parts], [type(part) for part in parts])
        self.assertEqual(len(collider.meshes()), len(parts))

    def test_convex_decomposition_and_its_score(self):
        collider = hitlab.fit(self.cube.vertices, self.cube.triangles, shapes=["hull"], max_gap=0.002, threads=1)
        self.assertEqual([len(vertices) for vertices, triangles in collider.meshes()], [8])
        score = hitlab.score(self.cube.vertices, self.cube.triangles, collider)
        self.assertIsInstance(score, hitlab.Score)
        self.assertGreater(score.agreement, 0.98)
        self.assertLessEqual(score.gap, 0.002)

    def test_raycasts_and_sweeps(self):
        world = hitlab.World([hitlab.Instance(self.cube)])
        self.assertIsInstance(world.raycast((0, 2, 0), DOWN), hitlab.Hits)
        for shape, distance in [({"radius": 0.5}, 1), ({"radius": 0.25, "height": 2}, 0.5), ({"size": (1, 1.5, 1)}, 0.75)]:
            self.assertAlmostEqual(world.sweep([(0, 2, 0)], DOWN, **shape).distance[0], distance)
        self.assertTrue(hitlab.World.load("assets/scenes/playground.json").raycast([(0, 20, 0)], DOWN).hit[0])

    def test_geodesic(self):
        geodesic = hitlab.geodesic(self.cube.vertices, self.cube.triangles, (0, 0.5, 0), (0.5, 0, 0))
        self.assertAlmostEqual(geodesic.length, 1)
        self.assertEqual(geodesic.path.shape[1], 3)

    def test_fit_robot(self):
        report = hitlab.fit_robot("assets/robots/sample_arm/arm.urdf", "arm.urdf")
        self.assertEqual(report["links"][0]["name"], "base")
        self.assertIn("<collision", Path("arm.urdf").read_text())


if __name__ == "__main__":
    unittest.main()
