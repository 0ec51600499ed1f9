"""Fitted robots at work in MuJoCo 3, Pinocchio and OpenUSD. scripts/test simulators installs those and runs this."""
import re
import sys
import unittest
from pathlib import Path

import mujoco
import numpy as np
import pinocchio
from pxr import Gf, Usd, UsdGeom, UsdPhysics

sys.path[:0] = [str(Path(__file__).resolve().parents[1] / folder) for folder in ("cli", "bench")]
from command import ROOT, CommandTest
from simulators import ALLEGRO, GO2, PANDA, SHARED, SO101, UR5, on_a_floor, run, touching_bodies

ARM = ROOT / "assets/robots/sample_arm/arm.urdf"
ODD = ROOT / "tests/fixtures/odd_robot/scene.xml"
needs_data = unittest.skipUnless(PANDA.exists(), "HITLAB_DATA is not set")


def load(path):
    model = mujoco.MjModel.from_xml_path(str(path))
    return model, mujoco.MjData(model)


class Mjcf(CommandTest):
    def compare_poses(self, path, poses=4):
        model, data = load(path)
        generator = np.random.default_rng(1)
        for _ in range(poses):
            values = {}
            for joint in map(model.joint, range(model.njnt)):
                at = joint.qposadr[0]
                if joint.type[0] == mujoco.mjtJoint.mjJNT_BALL:
                    angles = generator.uniform(-0.3, 0.3, 3)
                    mujoco.mju_euler2Quat(data.qpos[at:at + 4], angles, "xyz")
                    values |= {f"{joint.name} {axis}": angle for axis, angle in zip("xyz", angles)}
                elif joint.type[0] != mujoco.mjtJoint.mjJNT_FREE:
                    values[joint.name] = data.qpos[at] = generator.uniform(*(joint.range if joint.limited[0] else (-3, 3)))
            mujoco.mj_kinematics(model, data)
            at = ",".join(f"{name}={float(value)!r}" for name, value in values.items())
            links = self.json("robot", path, "--poses", 1, "--at", at)["pose"]["links"]
            self.assertEqual(len(links), model.nbody)
            for link, position, rotation in zip(links, data.xpos, data.xquat):
                np.testing.assert_allclose(link["position"], position, atol=1e-9, rtol=0, err_msg=link["name"])
                ours = np.roll(link["rotation"], 1)
                np.testing.assert_allclose(ours * np.sign(ours @ rotation), rotation, atol=1e-9, rtol=0, err_msg=link["name"])

    def test_links_are_where_mujoco_has_them(self):
        for path in [ODD, SO101] if SO101.exists() else [ODD]:
            self.compare_poses(path)

    def test_rays_hit_the_geoms_where_mujoco_has_them(self):
        model, data = load(ODD)
        mujoco.mj_forward(model, data)
        model.geom_group[:] = np.where((model.geom_bodyid > 0) & (model.geom_contype > 0), 0, 1)
        generator = np.random.default_rng(2)
        rays = []
        for center in np.repeat(data.geom_xpos[model.geom_group == 0], 20, axis=0):
            direction = generator.normal(size=3)
            rays.append((center + generator.uniform(-0.02, 0.02, 3) - 5 * direction / np.linalg.norm(direction), direction / np.linalg.norm(direction)))
        text = "\n".join(",".join(map(str, (x, z, -y, dx, dz, -dy))) for (x, y, z), (dx, dy, dz) in rays)
        ours = {int(row["ray"]): float(row["distance"]) for row in self.rows("cast", ODD, "--split", "--rays", "-", stdin=text)}
        geom = np.zeros(1, np.int32)
        for index, (origin, direction) in enumerate(rays):
            theirs = mujoco.mj_ray(model, data, origin, direction, np.array([1, 0, 0, 0, 0, 0], np.uint8), 1, -1, geom)
            # hitlab has an ellipsoid as a hull, so a ray that grazes it may pass.
            if geom[0] < 0 or model.geom_type[geom[0]] != mujoco.mjtGeom.mjGEOM_ELLIPSOID:
                self.assertAlmostEqual(ours.get(index, -1), theirs, delta=1e-6, msg=model.geom(max(geom[0], 0)).name)

    def test_only_collision_geoms_and_excludes_change(self):
        for path in [ODD, SO101.with_name("scene.xml")] if SO101.exists() else [ODD]:
            self.json("robot", path, "-o", "fitted.xml", "--poses", 1)
            before, after = load(path)[0], load(self.folder / "fitted.xml")[0]
            self.assertNotEqual(list(before.geom_size.flat), list(after.geom_size.flat))
            kinds = r"(body_(pos|quat|ipos|mass|inertia)$|(jnt|dof(?!_length)|actuator|site|key|tendon|eq|light|cam|mat)_|sensor_(type|dim)|pair_(dim|fric|sol))"
            for name in filter(re.compile(kinds).match, dir(before)):
                np.testing.assert_allclose(getattr(after, name), getattr(before, name), rtol=1e-9, atol=1e-12, err_msg=name)
            if path == ODD:
                for name in ("pad", "paired"):
                    for field in ("size", "pos", "friction", "condim", "priority"):
                        np.testing.assert_array_equal(getattr(after.geom(name), field), getattr(before.geom(name), field))


class Mujoco(CommandTest):
    def fitted(self, source, *options):
        self.json("robot", source, "-o", "robot.xml", "--poses", 1, *options)
        return self.folder / "robot.xml"

    def test_an_arm_holds_its_keyframe_and_follows_its_controls(self):
        for source in [ARM, PANDA, ALLEGRO, UR5] if PANDA.exists() else [ARM]:
            model, data = load(self.fitted(source))
            mujoco.mj_resetDataKeyframe(model, data, model.key("home").id)
            mujoco.mj_forward(model, data)
            self.assertEqual(touching_bodies(model, data), set(), source)
            limited = model.jnt_limited > 0
            self.assertTrue(np.all((model.jnt_range[limited, 0] <= data.qpos[limited]) & (data.qpos[limited] <= model.jnt_range[limited, 1])))
            self.assertTrue(model.actuator_forcelimited.all())
            data.ctrl[0] += 0.3
            run(model, data, 2)
            np.testing.assert_allclose(data.actuator_length, data.ctrl, atol=0.03, err_msg=str(source))
            self.assertLess(np.abs(data.qvel).max(), 1e-3, source)

    @needs_data
    def test_the_cart_rolls_without_a_bounce(self):
        model, data = on_a_floor(self.fitted(SHARED / "cases/robots/cart.urdf", "--free"))
        run(model, data, 0.5)
        data.qvel[0], data.qvel[6:] = 1, 1 / 0.0985
        heights = []
        for _ in range(1000):
            mujoco.mj_step(model, data)
            heights.append(data.qpos[2])
        self.assertGreater(data.qpos[0], 1.8)
        self.assertLess(np.ptp(heights), 2e-4)

    @needs_data
    def test_the_go2_stands_on_its_feet_alone(self):
        model, data = on_a_floor(self.fitted(GO2, "--free"))
        run(model, data, 2)
        self.assertEqual(touching_bodies(model, data), {frozenset(("world", f"{leg}_foot")) for leg in ("FL", "FR", "RL", "RR")})
        self.assertGreater(data.qpos[2], 0.25)

    @needs_data
    def test_the_so101_picks_up_a_cube(self):
        path, half = self.fitted(SO101), 0.0125
        # With the three pitches adding up to a right angle, the gripper points down. The roll squares it up.
        model, data = on_a_floor(path)

        def pose_at(height):
            site = data.site("gripperframe")
            def miss(lift):
                data.qpos[1:5] = lift, 0.3, np.pi / 2 - lift - 0.3, 0.0486
                mujoco.mj_kinematics(model, data)
                return abs(site.xpos[2] - height)
            miss(min(np.linspace(-0.6, 0.6, 601), key=miss))
            return data.qpos[:5].copy(), site.xpos.copy()

        (high, _), (low, tip) = pose_at(0.1), pose_at(0.006)
        model, data = on_a_floor(path, (np.array([tip[0] + half + 0.001, tip[1], half]), half))
        data.qpos[:6] = data.ctrl[:] = [*low, 0.7]
        for target in ([*low, 0.7], [*low, -0.1], [*high, -0.1]):
            for control in np.linspace(data.ctrl.copy(), target, 500):
                data.ctrl[:] = control
                mujoco.mj_step(model, data)
        run(model, data, 1)
        self.assertGreater(data.body("cube").xpos[2], 0.08)
        self.assertEqual(touching_bodies(model, data), {frozenset(("cube", jaw)) for jaw in ("gripper", "moving_jaw_so101_v1")})


class Pinocchio(CommandTest):
    def test_each_robot_is_free_where_it_starts_with_our_srdf(self):
        # At rest, the Panda's own hand is in its forearm.
        for source, may_touch in [(ARM, set()), *([(PANDA, {"panda_link5", "panda_hand"}), (ALLEGRO, set()), (UR5, set()), (GO2, set())] * PANDA.exists())]:
            self.json("robot", source, "-o", "robot.urdf", "--poses", 1)
            urdf = str(self.folder / "robot.urdf")
            model = pinocchio.buildModelFromUrdf(urdf)
            shapes = pinocchio.buildGeomFromUrdf(model, urdf, pinocchio.COLLISION, package_dirs=[str(self.folder)])
            shapes.addAllCollisionPairs()
            pinocchio.removeCollisionPairs(model, shapes, str(self.folder / "robot.srdf"))

            def touching(pose):
                data = shapes.createData()
                pinocchio.computeCollisions(model, model.createData(), shapes, data, pose, False)
                return {model.frames[shapes.geometryObjects[index].parentFrame].name
                        for pair, result in zip(shapes.collisionPairs, data.collisionResults) if result.isCollision() for index in (pair.first, pair.second)}

            rest = np.clip(pinocchio.neutral(model), model.lowerPositionLimit, model.upperPositionLimit)
            self.assertEqual(touching(rest), may_touch, source)
            for srdf in source.parent.glob("../srdf/*.srdf"):
                pinocchio.loadReferenceConfigurations(model, str(srdf))
                for named in model.referenceConfigurations:
                    self.assertEqual(touching(named.data()), set(), (source, named.key()))
            (self.folder / "robot.srdf").unlink()


class OpenUsd(CommandTest):
    def parsed(self):
        stage = Usd.Stage.Open(str(self.folder / "out.usda"))
        stage.Reload()
        kinds = {kind: descriptions for kind, (_, descriptions) in UsdPhysics.LoadUsdPhysicsFromRange(stage, ["/"]).items()}
        self.assertTrue(all(each.isValid for descriptions in kinds.values() for each in descriptions))
        shapes = [each for kind, descriptions in kinds.items() if str(kind).endswith("Shape") for each in descriptions]
        return stage, kinds, shapes

    def test_a_robot_is_an_articulation_whose_joints_close(self):
        for source in [ARM, ODD, *[GO2, SO101] * GO2.exists()]:
            report = self.json("robot", source, "-o", "out.usda", "--poses", 1, *["--free"] * (source == GO2))
            stage, kinds, shapes = self.parsed()
            self.assertEqual(len(shapes), sum(link["parts"] for link in report["links"]))
            self.assertGreaterEqual(len(kinds[UsdPhysics.ObjectType.Articulation]), 1)
            filtered = sum(len(body.filteredCollisions) for body in kinds[UsdPhysics.ObjectType.RigidBody])
            self.assertEqual(filtered, len(report["ignored_pairs"]))
            for joint in kinds[UsdPhysics.ObjectType.RevoluteJoint]:
                def frame(body, position, rotation):
                    place = UsdGeom.Xformable(stage.GetPrimAtPath(body)).ComputeLocalToWorldTransform(0) if body else Gf.Matrix4d(1)
                    return np.array(Gf.Matrix4d().SetTransform(Gf.Rotation(Gf.Quatd(rotation)), Gf.Vec3d(position)) * place)
                first, second = frame(joint.body0, joint.localPose0Position, joint.localPose0Orientation), frame(joint.body1, joint.localPose1Position, joint.localPose1Orientation)
                np.testing.assert_allclose(first[2:], second[2:], atol=1e-6, err_msg=str(joint.primPath))
                if joint.drive.enabled:
                    angle = np.arctan2(second[0, :3] @ first[1, :3], second[0, :3] @ first[0, :3])
                    self.assertAlmostEqual(np.cos(angle - np.radians(joint.drive.targetPosition)), 1, delta=1e-6)

    def test_a_prop_has_each_shape_its_mass_and_its_friction(self):
        ends = {"a": [0, 0, 0], "b": [0, 2, 0], "radius": 0.25}
        parts = [{"type": "box", "center": [0, 0, 0], "size": [1, 2, 3], "name": '1 "odd"'}, {"type": "sphere", "center": [0, 1, 0], "radius": 0.5},
                 {"type": "capsule", **ends}, {"type": "cylinder", **ends}, {"type": "hull", "vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]}]
        self.run_hitlab("export", self.write("prop.json", {"parts": parts}), "--to", "usd", "-o", "out.usda", "--free", "--mass", 3, "--friction", 0.25)
        stage, kinds, shapes = self.parsed()
        self.assertEqual(len(shapes), 5)
        (box,), (capsule,), (material,) = (kinds[getattr(UsdPhysics.ObjectType, kind)] for kind in ("CubeShape", "CapsuleShape", "RigidBodyMaterial"))
        self.assertEqual(sorted(box.halfExtents), [0.5, 1, 1.5])
        self.assertEqual((capsule.radius, capsule.halfHeight, list(capsule.localPos)), (0.25, 1, [0, 0, 1]))
        self.assertEqual((material.dynamicFriction, list(box.materials)), (0.25, [material.primPath]))
        self.assertEqual(UsdPhysics.MassAPI(stage.GetDefaultPrim()).GetMassAttr().Get(), 3)


if __name__ == "__main__":
    unittest.main()
