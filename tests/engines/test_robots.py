"""Whole robots, read by check_urdf, Gazebo, MuJoCo and a YAML parser. scripts/test engines installs those and runs this."""
import json
import os
import random
import subprocess
import sys
import unittest
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import yaml

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from command import ROOT, CommandTest
from test_readers import gazebo_model

ARM = ROOT / "assets/robots/sample_arm/arm.urdf"
REAL = Path(os.environ.get("HITLAB_DATA", "")).resolve() / "models/robots/example-robot-data/robots"
needs_data = unittest.skipUnless(REAL.exists(), "HITLAB_DATA is not set")

BOX = '<visual><geometry><box size=".1 .1 .1"/></geometry></visual>'
MASS = '<inertial><origin rpy=".3 .5 .7"/><mass value="2"/><inertia ixx=".03" iyy=".04" izz=".05" ixy=".001" ixz="0" iyz="0"/></inertial>'
ODD = f"""<robot name="odd"><link name="world"/><link name="no">{BOX}{MASS}</link><link name="sled">{BOX}</link><link name="gimbal"/>
<link name="1e3">{BOX}<inertial><mass value="1"/><inertia ixx="1" iyy=".1" izz=".1" ixy="0" ixz="0" iyz="0"/></inertial></link>
<link name="drone">{BOX}{MASS}</link><link name="stuck">{BOX}{MASS}</link>
<joint name="free" type="floating"><parent link="world"/><child link="no"/><origin xyz="0 0 1"/></joint>
<joint name="plane" type="planar"><parent link="no"/><child link="sled"/><axis xyz="0 0 1"/><origin xyz="1 0 0"/></joint>
<joint name="spin" type="continuous"><parent link="sled"/><child link="gimbal"/><axis xyz="1 1 0"/><origin xyz="0 1 0" rpy="1 2 3"/></joint>
<joint name="led" type="continuous"><parent link="gimbal"/><child link="1e3"/><mimic joint="spin" multiplier="-2" offset=".1"/></joint>
<joint name="fly" type="floating"><parent link="no"/><child link="drone"/><origin xyz="0 0 2"/></joint>
<joint name="lock" type="revolute"><parent link="no"/><child link="stuck"/><origin xyz="0 -1 0"/><limit effort="1" velocity="1"/></joint>
</robot>"""


def inertia_of(inertial):
    """Returns the inertia in the link's frame."""
    origin = inertial.find("origin")
    roll, pitch, yaw = (0, 0, 0) if origin is None else map(float, origin.get("rpy", "0 0 0").split())
    turn = np.eye(3)
    for (a, b), angle in (((1, 2), roll), ((2, 0), pitch), ((0, 1), yaw)):
        step = np.eye(3)
        step[[a, a, b, b], [a, b, a, b]] = np.cos(angle), -np.sin(angle), np.sin(angle), np.cos(angle)
        turn = step @ turn
    return turn @ [[float(inertial.find("inertia").get("i" + "".join(sorted(a + b)))) for b in "xyz"] for a in "xyz"] @ turn.T


class Robots(CommandTest):
    def setUp(self):
        super().setUp()
        subprocess.run(["cc", Path(__file__).with_name("pose_robot.c"), "-lmujoco", "-o", self.folder / "pose_robot"], check=True)

    def quietly(self, *command):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (0, ""), done.stdout)
        return done.stdout

    def in_mujoco(self, values):
        return json.loads(self.quietly("./pose_robot", "robot.xml", *(f"{name}={value!r}" for name, value in values.items())))

    def compare_pose(self, urdf, driven):
        """Returns the pairs that touch for us, and for MuJoCo."""
        values = dict(driven)
        for joint in ElementTree.parse(self.folder / urdf).findall("joint[mimic]"):
            mimic = joint.find("mimic")
            values[joint.get("name")] = driven[mimic.get("joint")] * float(mimic.get("multiplier", 1)) + float(mimic.get("offset", 0))
        ours = self.json("robot", urdf, "--poses", 300, "--at", ",".join(f"{name}={value!r}" for name, value in driven.items()))["pose"]
        theirs = self.in_mujoco(values)
        self.assertLess(theirs["strain"], 1e-12)
        for link in ours["links"]:
            body = theirs["bodies"][link["name"]]
            self.assert_close(body["position"], link["position"], 1e-12)
            self.assertAlmostEqual(abs(np.dot(np.roll(body["wxyz"], -1), link["rotation"])), 1, delta=1e-12)
        return set(map(frozenset, ours["touching"])), set(map(frozenset, theirs["contacts"]))

    def compare_masses(self, source):
        bodies = self.in_mujoco({})["bodies"]
        for link in ElementTree.parse(source).findall("link[inertial]"):
            body = bodies[link.get("name")]
            self.assertEqual(body["mass"], float(link.find("inertial/mass").get("value")))
            inertia = inertia_of(link.find("inertial"))
            small, middle, large = np.linalg.eigvalsh(inertia)
            if small > 0 and small + middle >= large:
                axes = np.reshape(body["axes"], (3, 3))
                np.testing.assert_allclose(axes @ np.diag(body["moments"]) @ axes.T, inertia, atol=1e-9 * large)

    def comes_back(self, source, free_pose, *options):
        report = self.json("robot", source, "-o", "robot.urdf", *options)
        self.assertIn("Successfully Parsed", self.quietly("check_urdf", "robot.urdf"))
        self.assertEqual(len(gazebo_model(self.folder / "robot.urdf").findall("link/collision")), sum(link["parts"] for link in report["links"]))

        self.json("robot", "robot.urdf", "--keep", "-o", "robot.xml")
        self.compare_masses(source)
        joints = ElementTree.parse(source).findall("joint[limit]")
        limits = {joint.get("name"): [float(joint.find("limit").get(end, 0)) for end in ("lower", "upper")] for joint in joints}
        for name, joint in self.in_mujoco({})["joints"].items():
            self.assertEqual(joint["range"], limits[name])
        self.assertEqual(self.in_mujoco(free_pose)["contacts"], [])

        driven = [joint.get("name") for joint in joints if joint.find("mimic") is None]
        generator = random.Random(1)
        for _ in range(6):
            ours, theirs = self.compare_pose("robot.urdf", {name: generator.uniform(*(limits[name] if any(limits[name]) else (-3, 3))) for name in driven})
            self.assertEqual(ours, theirs)

    def test_the_sample_arm(self):
        self.comes_back(ARM, {})

    @needs_data
    def test_the_panda(self):
        ready = {"panda_joint2": -0.785, "panda_joint4": -2.356, "panda_joint6": 1.571, "panda_joint7": 0.785,
                 "panda_finger_joint1": 0.02, "panda_finger_joint2": 0.02}
        self.comes_back(REAL / "panda_description/urdf/panda.urdf", ready)

    @needs_data
    def test_the_allegro_hand(self):
        source = REAL / "allegro_hand_description/urdf/allegro_right_hand.urdf"
        self.comes_back(source, {"joint_12.0": 0.263}, "--mend-inertia")

        # Gazebo rejects the makers' own file for its inertias. Unless those are fixed, it rejects ours with the same message.
        self.assertIn("Gazebo refuses", self.run_hitlab("robot", source, "-o", "unfixed.urdf", "--parts", 1, "--poses", 1).stderr)
        complaints = []
        for path in (self.write("source.urdf", source.read_text()), self.folder / "unfixed.urdf"):
            with self.assertRaisesRegex(AssertionError, "invalid inertia") as refusal:
                gazebo_model(path)
            complaints.append(str(refusal.exception))
        self.assertEqual(*complaints)

    def test_every_kind_of_joint_and_links_without_a_valid_mass(self):
        source = self.write("odd.urdf", ODD)
        notes = self.run_hitlab("robot", source, "-o", "robot.xml").stderr
        self.assertIn('"1e3" had an inertia that no solid can have', notes)
        self.assertIn('"sled" and 1 other link had no mass', notes)
        self.compare_masses(source)
        self.compare_pose(source, {"spin": 0.7})
        state = self.in_mujoco({})
        self.assertEqual((state["freedoms"], state["equalities"]), (6 + 3 + 1 + 1 + 6 + 1, 2))

    def test_spheres_are_yaml_with_names_as_text_and_numbers_as_numbers(self):
        self.json("robot", self.write("odd.urdf", ODD), "-o", "odd.yml", "--spheres", 20, "--padding", "1mm")
        config = yaml.safe_load((self.folder / "odd.yml").read_text())
        self.assertEqual(list(config["collision_spheres"]), ["no", "sled", "1e3", "drone", "stuck"])
        self.assertEqual(config["self_collision_ignore"]["sled"], ["1e3"])
        kinematics = config["robot_cfg"]["kinematics"]
        self.assertEqual((kinematics["collision_spheres"], kinematics["base_link"]), (config["collision_spheres"], "world"))
        self.assertEqual((kinematics["cspace"]["joint_names"], kinematics["cspace"]["max_jerk"]), (["spin"], 500.0))
        self.assertEqual(sum(map(len, config["collision_spheres"].values())), 20)
        points = np.random.default_rng(1).uniform(-0.08, 0.08, (5000, 3)).clip(-0.05, 0.05)
        surface = points[np.abs(points).max(axis=1) == 0.05]
        for spheres in config["collision_spheres"].values():
            depths = [sphere["radius"] - np.linalg.norm(surface - sphere["center"], axis=1) for sphere in spheres]
            self.assertGreaterEqual(np.max(depths, axis=0).min(), 0.001)

    def test_a_bases_spheres_shrink_by_what_its_buffer_gives_back(self):
        self.json("robot", ARM, "-o", "arm.xrdf", "--spheres", 30, "--tool-frame", "palm", "--poses", 1)
        self.json("robot", ARM, "-o", "free.xrdf", "--spheres", 30, "--free", "--poses", 1)
        mounted, free = (yaml.safe_load((self.folder / name).read_text()) for name in ("arm.xrdf", "free.xrdf"))
        self.assertEqual((mounted["format"], mounted["tool_frames"], free["tool_frames"]), ("xrdf", ["palm"], ["tool"]))
        self.assertEqual(list(mounted["default_joint_positions"]), mounted["cspace"]["joint_names"])
        buffer = mounted["self_collision"]["buffer_distance"]["base"]
        self.assertGreater(buffer, 0.001)
        for small, whole in zip(*(config["geometry"][config["collision"]["geometry"]]["spheres"]["base"] for config in (mounted, free)), strict=True):
            self.assertAlmostEqual(small["radius"] + buffer, whole["radius"] + 1e-6, delta=2e-6)
            self.assertGreaterEqual(small["center"][2] - small["radius"], -1e-6)


if __name__ == "__main__":
    unittest.main()
