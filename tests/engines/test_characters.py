"""Compares skinning with Blender's, and reads hitboxes with the engines' tools. scripts/test engines runs this."""
import json
import os
import subprocess
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from character import FIGURE, HITBOXES, CharacterTest, Glb
from command import ROOT
from exported import box_part, rod_part
from test_hitboxes import posed_godot_parts

REAL = sorted(Path(os.environ["HITLAB_DATA"], "models/characters").glob("*.glb")) if "HITLAB_DATA" in os.environ else []


def rekeyed(path, interpolation):
    """Keeps a few of the clips, and every fifth of their keys, so that most of a pose is interpolated."""
    model = Glb(path)
    clips = model.json["animations"] = model.json["animations"][::1 + len(model.json["animations"]) // 5]
    for number, clip in enumerate(clips):
        clip["name"] = f"clip{number}"
        for sampler in clip["samplers"]:
            times, values = (rows[:-1:5] + rows[-1:] for rows in (model.read(sampler["input"]), model.read(sampler["output"])))
            for i in range(1, len(values)):
                if len(values[i]) == 4 and sum(a * b for a, b in zip(values[i - 1], values[i])) < 0:
                    values[i] = [-x for x in values[i]]
            if interpolation == "CUBICSPLINE":
                pairs = [(max(i - 1, 0), min(i + 1, len(values) - 1)) for i in range(len(values))]
                slopes = [[(y - x) / (times[b][0] - times[a][0] or 1) for x, y in zip(values[a], values[b])] for a, b in pairs]
                values = [row for value, slope in zip(values, slopes) for row in (slope, value, slope)]
            sampler.update(input=model.add(times), output=model.add(values), interpolation=interpolation)
    return model


class InBlender(CharacterTest):
    def poses(self, model, **request):
        request.update(model=str(model), out=str(self.folder / "poses.json"), times=[0.23, 0.52, 0.87])
        command = ["blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python", Path(__file__).with_name("pose_in_blender.py")]
        # Blender takes the first Python on the path for its own.
        subprocess.check_output([*command, "--", json.dumps(request)], env={**os.environ, "PATH": os.defpath})
        poses = json.loads((self.folder / "poses.json").read_text())
        self.assertGreaterEqual(len(poses), 3)
        return poses

    def clip_of(self, model, pose):
        names = [clip["name"] for clip in self.json("info", model)["clips"]]
        return max((name for name in names if name.split("|")[-1] in pose["action"]), key=len)

    def assert_skinned_alike(self, model, poses, what):
        height = self.json("info", model)["size"][1]
        worst = max(self.farthest_from_skin(pose["points"], model, self.clip_of(model, pose), pose["seconds"]) for pose in poses) / height
        print(f"{what}: {worst:.0e} of its height", file=sys.stderr)
        self.assertLess(worst, 1e-4, what)

    def test_skinning_equals_blenders_with_each_kind_of_key(self):
        for source in [FIGURE, *REAL]:
            for interpolation in ("STEP", "LINEAR", "CUBICSPLINE"):
                model = rekeyed(source, interpolation).save(self.folder / "model.glb")
                self.assert_skinned_alike(model, self.poses(model, keys=interpolation), f"{source.name}, {interpolation}")

    def test_an_fbx_plays_as_in_blender(self):
        for source in [FIGURE, *REAL]:
            fbx = self.folder / "model.fbx"
            self.assert_skinned_alike(fbx, self.poses(rekeyed(source, "LINEAR").save(self.folder / "model.glb"), fbx=str(fbx)), f"{source.name} as FBX")

    def assert_follow_their_bones(self, exported, source):
        for pose in self.poses(exported)[::2]:
            parts = []
            for part in HITBOXES["parts"]:
                *ends, origin = pose["hitboxes"][part["name"]]
                place = [[end[axis] - origin[axis] for end in ends] + [origin[axis]] for axis in range(3)]
                length = sum((a - b) ** 2 for a, b in zip(part.get("a", []), part.get("b", []))) ** 0.5
                parts.append(box_part(place, part["size"]) if "size" in part else rod_part(place, part["radius"], length))
            clip = self.clip_of(source, pose)
            self.assert_hit_as_in_pose(parts, source, clip, pose["seconds"], 2e-3)
            self.assertLess(self.farthest_from_skin(pose["points"], source, clip, pose["seconds"]), 1e-4)

    def assert_valid(self, path):
        script = ("require('gltf-validator').validateBytes(new Uint8Array(require('fs').readFileSync(process.argv[1])))"
                  ".then(report => console.log(JSON.stringify(report.issues)))")
        issues = json.loads(subprocess.check_output(["node", "-e", script, path]))
        self.assertEqual((issues["numErrors"], issues["numWarnings"]), (0, 0), issues)

    def test_exported_hitboxes_follow_their_bones(self):
        exported = self.export(self.hitboxes, "gltf", "a.glb", "--model", FIGURE)
        self.assert_valid(exported)
        self.assert_follow_their_bones(exported, FIGURE)
        hull = {"type": "hull", "bone": "head", "vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]}
        self.assert_valid(self.export(self.write("hull.json", {"parts": [hull]}), "gltf", "b.gltf", "--model", exported, "--friction", 1))

    def test_a_ragdoll_is_valid(self):
        self.run_hitlab("hitboxes", FIGURE, "-o", self.hitboxes, "--effort", 0.1)
        self.assert_valid(self.export(self.hitboxes, "gltf", "a.glb", "--model", FIGURE, "--ragdoll"))

    def test_the_hitboxes_of_an_fbx_follow_their_bones(self):
        fbx = self.folder / "figure.fbx"
        self.poses(FIGURE, fbx=str(fbx))
        exported = self.export(self.hitboxes, "gltf", "a.glb", "--model", fbx)
        self.assert_valid(exported)
        self.assert_follow_their_bones(exported, fbx)
        scene = self.export(self.hitboxes, "godot", "a.tscn", "--model", fbx).read_text()
        self.assert_hit_as_in_pose(posed_godot_parts(scene, self.folder, "Crouch_armature", 0.8), fbx, "Crouch_armature", 0.8)


class InUnity(CharacterTest):
    def apply(self, model, *options):
        """Returns the colliders of a prefab that was posed before the script ran, and a line about each."""
        def rows(clip):
            nodes = [dict(node) for node in model.nodes]
            for channel in (channel for each in model.json["animations"] if each["name"] == clip for channel in each["channels"]):
                sampler = next(each for each in model.json["animations"] if each["name"] == clip)["samplers"][channel["sampler"]]
                nodes[channel["target"]["node"]][channel["target"]["path"]] = model.read(sampler["output"])[24]
            return [[*node.get("translation", [0, 0, 0]), *node.get("rotation", [0, 0, 0, 1])] for node in nodes]

        parents = {child: index for index, node in enumerate(model.nodes) for child in node.get("children", [])}
        mirror = [-1, 1, 1, 1, -1, -1, 1] * 2
        self.write("bones.txt", "".join(" ".join([node.get("name", f"Node{i}"), str(parents.get(i, -1)), *(repr(m * x) for m, x in zip(mirror, rest + posed))]) + "\n"
                                        for i, (node, rest, posed) in enumerate(zip(model.nodes, rows(None), rows("Crouch")))))
        self.write("Assets/keep", "")
        self.export(self.hitboxes, "unity", "Assets/a.json", "--model", model.save(self.folder / "Assets/figure.glb"), *options)
        sources = [ROOT / "assets/unity/HitlabColliders.cs", Path(__file__).with_name("UnityStandIn.cs")]
        subprocess.run(["mcs", "-define:UNITY_EDITOR", "-warnaserror", f"-out:{self.folder / 'run.exe'}", *sources], check=True)
        done = subprocess.run(["mono", "run.exe", "Assets/a.json", "Assets/figure.glb", "--bones", "bones.txt"], cwd=self.folder, capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        collider, *lines = done.stdout.splitlines()
        return json.loads(collider)["parts"], lines

    def test_the_script_hangs_them_from_the_bones(self):
        parts, _ = self.apply(Glb(FIGURE), "--body", "static")
        self.assert_hit_as_in_pose(parts, FIGURE, "Crouch", 0.8, 2e-3)
        _, lines = self.apply(Glb(FIGURE))
        self.assertEqual(len(lines), len(HITBOXES["parts"]))
        self.assertIn("trigger head hitbox on head, Untagged", lines)

    def test_a_ragdoll_has_its_joints_and_zones_once_after_two_runs(self):
        self.run_hitlab("hitboxes", FIGURE, "-o", self.hitboxes, "--effort", 0.2)
        fitted = json.loads(self.hitboxes.read_text())["parts"]
        parts, lines = self.apply(Glb(FIGURE), "--ragdoll", "--mass", 70)
        self.assert_hit_as_in_pose(parts, FIGURE, "Crouch", 0.8, 2e-3)
        self.assertIn("solid head hitbox on head, head", lines)
        joints = [line.split()[1:] for line in lines if line.startswith("joint")]
        self.assertEqual(len(joints), len({part["bone"] for part in fitted}) - 1)
        (parent, *numbers), = (joint[1:] for joint in joints if joint[0] == "shin.L")
        mass, across, low, high, sideways = map(float, numbers)
        # Unity's Ragdoll Wizard gives a knee the axis +X of a character that faces +Z, and a twist from -80 to 0.
        self.assertEqual((parent, round(across), sideways), ("thigh.L", 1, 0))
        self.assertTrue(low < -120 and 0 <= high < 5 and 2 < mass < 6, numbers)

    def test_bones_without_names_are_found_by_their_places(self):
        model = Glb(FIGURE)
        model.nodes[model.node("head")].pop("name")
        self.hitboxes = self.write("hitboxes.json", json.dumps(HITBOXES).replace('"bone": "head"', '"bone": "bone_4"'))
        parts, _ = self.apply(model, "--body", "static")
        self.assert_hit_as_in_pose(parts, "Assets/figure.glb", "Crouch", 0.8, 2e-3)


if __name__ == "__main__":
    unittest.main()
