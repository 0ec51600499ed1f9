"""Exports, read by the engines' own tools. scripts/test-engines installs those and runs this."""
import ctypes
import ctypes.util
import json
import math
import os
import random
import subprocess
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from command import FIXTURES, MODELS, ROOT, CommandTest

LOPSIDED = FIXTURES / "lopsided.json"
ODD_NAME = 'a "b" <c> & 模型'
FLAT = {"parts": [{"type": "box", "size": [1, 0, 1], "rotation": [0, 0, 1, 1]}, {"type": "capsule", "a": [3, 0, 0], "b": [3, 0, 0], "radius": 1},
                  {"type": "hull", "vertices": [[0, 2, 0], [1, 2, 0], [0, 2, 1]]},
                  {"type": "mesh", "vertices": [[0, 4, 0], [1, 4, 0], [0, 4, 1]], "triangles": [[0, 2, 1]]}]}


def mujoco_distances(path, rays):
    mujoco = ctypes.CDLL(ctypes.util.find_library("mujoco"))
    mujoco.mj_loadXML.restype = mujoco.mj_makeData.restype = ctypes.c_void_p
    mujoco.mj_ray.restype = ctypes.c_double
    error = ctypes.create_string_buffer(1000)
    model = ctypes.c_void_p(mujoco.mj_loadXML(bytes(path), None, error, len(error)))
    assert model, error.value
    data = ctypes.c_void_p(mujoco.mj_makeData(model))
    mujoco.mj_forward(model, data)

    def z_up(x, y, z):
        return (ctypes.c_double * 3)(x, -z, y)

    return [mujoco.mj_ray(model, data, z_up(*ray[:3]), z_up(*ray[3:]), None, 1, -1, ctypes.byref(ctypes.c_int())) for ray in rays]


class Readers(CommandTest):
    def export(self, target, name, collider=LOPSIDED, *options):
        self.run_hitlab("export", collider, "--to", target, "-o", name, "--name", ODD_NAME, *options)
        return self.folder / name

    def test_mujocos_rays_hit_where_ours_do(self):
        generator, rays = random.Random(1), []
        for _ in range(3000):
            origin = [generator.gauss(0, 1) for _ in range(3)]
            origin = [12 * x / math.hypot(*origin) for x in origin]
            toward = [generator.uniform(-3, 3) - x for x in origin]
            rays.append(origin + [x / math.hypot(*toward) for x in toward])
        scene = self.scene({"model": "cube", "collider": {"parts": json.loads(LOPSIDED.read_text())["parts"]}})
        hits = self.rows("cast", scene, "--rays", "-", stdin="\n".join(",".join(map(repr, ray)) for ray in rays))
        ours = {int(hit["ray"]): float(hit["distance"]) for hit in hits}
        self.assertGreater(len(ours), 400)
        for target, name in (("mjcf", "a.xml"), ("urdf", "a.urdf")):
            with self.subTest(target):
                self.assert_close(mujoco_distances(self.export(target, name), rays), [ours.get(i, -1) for i in range(len(rays))], 1e-4)
                flat = self.export(target, "flat" + name, self.write("flat.json", FLAT))
                self.assert_close(mujoco_distances(flat, [[0.2, 9, 0.2, 0, -1, 0], [-2, 0.3, 0.1, 1, 0, 0]]), [5, 2], 0.01)

    def test_check_urdf_is_silent(self):
        done = subprocess.run(["check_urdf", self.export("urdf", "a.urdf", LOPSIDED, "--model", MODELS / "chair.obj")], capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_the_khronos_validator_accepts_the_gltf(self):
        script = ("require('gltf-validator').validateBytes(new Uint8Array(require('fs').readFileSync(process.argv[1])))"
                  ".then(report => console.log(JSON.stringify(report.issues)))")
        for name, options in (("a.gltf", []), ("b.glb", ["--model", MODELS / "kettle.obj"])):
            issues = json.loads(subprocess.check_output(["node", "-e", script, self.export("gltf", name, LOPSIDED, *options)]))
            self.assertEqual((issues["numErrors"], issues["numWarnings"]), (0, 0), issues)

    def test_the_unity_script_compiles(self):
        sources = [ROOT / "assets/unity/HitlabColliders.cs", Path(__file__).with_name("UnityDeclarations.cs")]
        subprocess.run(["mcs", "-target:library", "-define:UNITY_EDITOR", "-warnaserror", f"-out:{self.folder / 'a.dll'}", *sources], check=True)
        self.assertIn(b"DescribePart", (self.folder / "a.dll").read_bytes())


if __name__ == "__main__":
    os.chdir(ROOT / "build")
    unittest.main()
