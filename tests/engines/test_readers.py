"""Exports, read by the engines' own tools. scripts/test engines installs those and runs this."""
import ctypes
import ctypes.util
import json
import math
import os
import random
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path
from xml.etree import ElementTree

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from command import FIXTURES, MODELS, ROOT
from exported import LEVEL, ExportTest

LOPSIDED = FIXTURES / "lopsided.json"
ODD_NAME = 'a "b" <c> & 模型'
FLAT = {"parts": [{"type": "box", "size": [1, 0, 1], "rotation": [0, 0, 1, 1]}, {"type": "capsule", "a": [3, 0, 0], "b": [3, 0, 0], "radius": 1},
                  {"type": "hull", "vertices": [[0, 2, 0], [1, 2, 0], [0, 2, 1]]},
                  {"type": "mesh", "vertices": [[0, 4, 0], [1, 4, 0], [0, 4, 1]], "triangles": [[0, 2, 1]]}]}


def mujoco_model(path):
    mujoco = ctypes.CDLL(ctypes.util.find_library("mujoco"))
    mujoco.mj_loadXML.restype = mujoco.mj_makeData.restype = ctypes.c_void_p
    mujoco.mj_ray.restype = ctypes.c_double
    error = ctypes.create_string_buffer(1000)
    model = ctypes.c_void_p(mujoco.mj_loadXML(bytes(path), None, error, len(error)))
    assert model, error.value
    return mujoco, model


def mujoco_body(path):
    """Returns the last body as MuJoCo prints it: lists of numbers by name."""
    mujoco, model = mujoco_model(path)
    mujoco.mj_printFormattedModel(model, bytes(path.with_suffix(".txt")), b"%-20.12g")
    body = re.findall(r"^BODY \d+:\n((?:.+\n)+)", path.with_suffix(".txt").read_text(errors="replace"), re.MULTILINE)[-1]
    return {words[0]: [float(word) for word in words[1:]] for words in map(str.split, body.splitlines()) if words[0] != "name"}


def gazebo_model(path):
    """Parses a file with Gazebo's reader, in a separate process, since that prints."""
    script = ("import ctypes, ctypes.util, sys; sdf, path = ctypes.CDLL(ctypes.util.find_library('sdformat12')), sys.argv[1].encode();"
              "sys.exit(sdf.cmdCheck(path) or sdf.cmdPrint(path))")
    done = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True, env={**os.environ, "HOME": str(path.parent)})
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return ElementTree.fromstring(done.stdout.removeprefix("Valid.\n")).find("model")


def in_blender(*paths):
    command = ["blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python", Path(__file__).with_name("in_blender.py")]
    # Blender takes the first Python on the path for its own.
    output = subprocess.check_output([*command, "--", *paths], text=True, env={**os.environ, "PATH": os.defpath})
    return [json.loads(line[5:]) for line in output.splitlines() if line.startswith("read ")]


def corners_of(item):
    return [pick(point[axis] for point in item["points"]) for pick in (min, max) for axis in range(3)]


def mujoco_distances(path, rays):
    mujoco, model = mujoco_model(path)
    data = ctypes.c_void_p(mujoco.mj_makeData(model))
    mujoco.mj_forward(model, data)

    def z_up(x, y, z):
        return (ctypes.c_double * 3)(x, -z, y)

    return [mujoco.mj_ray(model, data, z_up(*ray[:3]), z_up(*ray[3:]), None, 1, -1, ctypes.byref(ctypes.c_int())) for ray in rays]


class Readers(ExportTest):
    def export(self, target, name, collider=LOPSIDED, *options):
        return super().export(collider, target, name, *options, *([] if "--name" in options else ["--name", ODD_NAME]))

    def textured_quad(self):
        shutil.copy(ROOT / "assets/textures/items.png", self.folder)
        self.write("quad.mtl", "newmtl items\nmap_Kd items.png")
        return self.write("quad.obj", "mtllib quad.mtl\nusemtl items\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 0.25\nf 1/1 2/2 3/3")

    def test_mujocos_rays_hit_where_ours_do(self):
        generator, rays = random.Random(1), []
        for _ in range(3000):
            origin = [generator.gauss(0, 1) for _ in range(3)]
            origin = [12 * x / math.hypot(*origin) for x in origin]
            toward = [generator.uniform(-3, 3) - x for x in origin]
            rays.append(origin + [x / math.hypot(*toward) for x in toward])
        parts = json.loads(LOPSIDED.read_text())["parts"] + [{"type": "cylinder", "a": [-1, 3, 1], "b": [-2, 2, 3], "radius": 0.8}]
        scene, collider = self.scene({"model": "cube", "collider": {"parts": parts}}), self.write("all.json", {"parts": parts})
        hits = self.rows("cast", scene, "--rays", "-", stdin="\n".join(",".join(map(repr, ray)) for ray in rays))
        ours = {int(hit["ray"]): float(hit["distance"]) for hit in hits}
        self.assertGreater(len(ours), 400)
        for target, name in (("mjcf", "a.xml"), ("urdf", "a.urdf")):
            with self.subTest(target):
                self.assert_close(mujoco_distances(self.export(target, name, collider), rays), [ours.get(i, -1) for i in range(len(rays))], 1e-4)
                flat = self.export(target, "flat" + name, self.write("flat.json", FLAT))
                self.assert_close(mujoco_distances(flat, [[0.2, 9, 0.2, 0, -1, 0], [-2, 0.3, 0.1, 1, 0, 0]]), [5, 2], 0.01)

    def test_mujoco_gets_no_concave_mesh_to_collide_as_its_hull(self):
        self.json("fit", MODELS / "props/doorway.obj", "--kind", "mesh", "-o", "mesh.json")
        text = self.export("mjcf", "a.xml", self.folder / "mesh.json").read_text()
        self.assertGreaterEqual(text.count("<geom "), 3)
        self.assertEqual(mujoco_distances(self.folder / "a.xml", [[0, 1, 5, 0, 0, -1]]), [-1])

    def test_mujoco_gets_the_mass_that_it_would_work_out_itself(self):
        # The parts do not overlap, so the simulator's sum of their masses is right.
        parts = json.loads(LOPSIDED.read_text())["parts"][:3] + [{"type": "cylinder", "a": [5, 0, 0], "b": [6, 1, 1], "radius": 0.5}]
        apart = self.write("apart.json", {"parts": parts})
        text = self.export("mjcf", "a.xml", apart, "--free").read_text()
        own = mujoco_body(self.write("own.xml", re.sub("<inertial.*", "", text)))
        for body in (mujoco_body(self.folder / "a.xml"), mujoco_body(self.export("urdf", "a.urdf", apart, "--free"))):
            self.assertEqual(body["body_dofnum"], [6])
            for field in ("body_mass", "body_ipos", "body_inertia"):
                self.assert_close(body[field], own[field], 1e-6 * max(map(abs, own[field])))

    def test_mujoco_takes_the_mass_of_a_closed_model_and_draws_any(self):
        knot = MODELS / "knot.obj"
        body = mujoco_body(self.export("mjcf", "a.xml", LOPSIDED, "--model", knot, "--layer", "31", "--friction", "0.2"))
        self.assertAlmostEqual(body["body_mass"][0] / self.json("info", knot)["volume"], 1000, delta=1e-6)
        for model in (self.textured_quad(), MODELS / "kettle.obj", MODELS / "house.obj"):
            self.assertEqual(mujoco_body(self.export("mjcf", "a.xml", LOPSIDED, "--model", model, "--mass", "2", "--visual"))["body_mass"], [2])
            self.assertIn('group="2"', (self.folder / "a.xml").read_text())
        self.assertNotIn("group", self.export("mjcf", "a.xml", LOPSIDED, "--model", knot).read_text())

    def test_gazebo_keeps_the_link_with_its_settings(self):
        for options, is_static in (([], "false"), (["--free"], "false"), (["--body", "trigger"], "true")):
            with self.subTest(options):
                model = gazebo_model(self.export("urdf", "a.urdf", LOPSIDED, "--model", FIXTURES / "wedge.obj", "--name", "wedge",
                                                 "--friction", "0.25", "--bounciness", "0.5", *options))
                self.assertEqual((len(model.findall("link/collision")), model.findall("joint"), model.findtext("static", "false")), (7, [], is_static))
                self.assert_close([model.findtext(f"link/{path}") for path in ("inertial/mass", "/ode/mu", "/restitution_coefficient")], [1000, 0.25, 0.5])
                self.assertTrue(all(Path(uri.text.removeprefix("file://")).exists() for uri in model.iter("uri")))

    def test_blender_opens_the_fbx_and_the_gltf(self):
        named = self.write("named.json", {"parts": [{"type": "box", "name": "lid", "center": [1, 2, 3], "size": [2, 1, 0.5]}]})
        quad = self.textured_quad()
        smooth, kettle, *files = in_blender(
            self.export("unreal", "k.fbx", named, "--model", MODELS / "knot.obj", "--name", "knot"),
            self.export("unreal", "a.fbx", named, "--model", MODELS / "kettle.obj", "--name", "kettle"),
            self.export("unreal", "q.fbx", named, "--model", quad, "--name", "model"), self.export("gltf", "q.glb", named, "--model", quad),
            self.export("unreal", "l.fbx", LEVEL), self.export("gltf", "l.glb", LEVEL))
        info, model, box = self.json("info", MODELS / "kettle.obj"), kettle["objects"]["kettle"], kettle["objects"]["UBX_kettle_00"]
        self.assert_close(corners_of(model), info["bounds"]["min"] + info["bounds"]["max"], 1e-6)
        self.assertEqual((len(model["points"]), model["invalid"], sorted(model["materials"])), (info["vertices"], False, sorted(info["materials"])))
        self.assertLessEqual(smooth["objects"]["knot"]["sharp"], smooth["objects"]["knot"]["creases"])
        self.assert_close(corners_of(box), [0, 1.5, 2.75, 2, 2.5, 3.25], 1e-6)
        self.assertEqual((box["part"], len(box["points"]), box["sharp"], box["normals"]), ("lid", 8, 12, 6))
        for textured in files[:2]:
            self.assertEqual(textured["objects"]["model"]["uvs"], [[0, 0], [1, 0], [0, 0.25]])
            self.assertGreater(textured["images"][0][0], 0)
        for level in (file["objects"] for file in files[2:]):
            crates = [item for name, item in level.items() if name.startswith("crate")]
            self.assertEqual([(item["parent"][:4], item["mesh"]) for item in crates], [("room", crates[0]["mesh"])] * 2)
            self.assert_close(corners_of(level["floor"]), [-10, -1, -10, 10, 0, 10], 1e-5)
            self.assert_close(corners_of(level["wedge_L1"]), [2, 0, 5, 5, 1, 7], 1e-5)
            self.assert_close(corners_of(level.get("mirrored_model", level["mirrored"])), [-2, 0, 2, -1, 3, 5], 1e-5)
            self.assert_close(corners_of(level["sheared"]), [-5, 2, -0.2688, 1.4512, 6, 1.2648], 1e-5)

    def test_check_urdf_is_silent(self):
        done = subprocess.run(["check_urdf", self.export("urdf", "a.urdf", LOPSIDED, "--model", MODELS / "chair.obj", "--free")], capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_the_khronos_validator_accepts_the_gltf(self):
        script = ("require('gltf-validator').validateBytes(new Uint8Array(require('fs').readFileSync(process.argv[1])))"
                  ".then(report => console.log(JSON.stringify(report.issues)))")
        for name, options in (("a.gltf", [LOPSIDED, "--body", "trigger"]), ("b.glb", [LOPSIDED, "--model", MODELS / "kettle.obj", "--free"]),
                              ("c.glb", [LOPSIDED, "--model", self.textured_quad()]), ("d.gltf", [LEVEL])):
            issues = json.loads(subprocess.check_output(["node", "-e", script, self.export("gltf", name, *options)]))
            self.assertEqual((issues["numErrors"], issues["numWarnings"]), (0, 0), issues)
    def test_mujoco_takes_a_free_body_of_half_a_millimetre(self):
        grain = self.write("grain.json", {"parts": [{"type": "hull", "vertices": [[0, 0, 0], [5e-4, 0, 0], [0, 5e-4, 0], [0, 0, 5e-4]]}]})
        for target, name in (("mjcf", "a.xml"), ("urdf", "a.urdf")):
            self.assertAlmostEqual(mujoco_body(self.export(target, name, grain, "--free"))["body_mass"][0] / (1000 * 5e-4 ** 3 / 6), 1, 4)

    def test_mujoco_rebounds_off_a_default_floor_as_asked(self):
        subprocess.run(["cc", Path(__file__).with_name("settle.c"), "-o", self.folder / "settle", "-lmujoco"], check=True)
        ball = self.write("ball.json", {"parts": [{"type": "sphere", "radius": 0.1}]})
        for restitution in (0.2, 0.5, 0.8):
            text = self.export("mjcf", "a.xml", ball, "--free", "--bounciness", str(restitution)).read_text()
            drop = self.write("drop.xml", text.replace("<worldbody>", '<worldbody><geom type="plane" size="9 9 1" pos="0 0 -5.1"/>'))
            top = max(float(subprocess.check_output([self.folder / "settle", drop, str(1.1 + step / 25)]).split()[2]) for step in range(25))
            self.assertAlmostEqual(math.sqrt(max(top + 5, 0) / 5), restitution, delta=0.05)


if __name__ == "__main__":
    unittest.main()
