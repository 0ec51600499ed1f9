import json
import re
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from driver import ROOT, Window

SAMPLE = ROOT / "assets/scenes/robot.json"


def first_number(text):
    return float(re.findall(r"[\d.]+", text)[0])


class RobotTool(unittest.TestCase):
    def test_joints_are_moved_and_other_tools_see_the_pose(self):
        with Window(SAMPLE) as window:
            window.click("×")
            self.assertEqual(window.shown("Touching"), "Nothing")
            window.drag((0.03, 0.42, 0.037), (0.21, 0.21, 0.037))
            window.click("Cast", (0.22, 0.21, 0.037))
            self.assertEqual(window.hits()[-1]["object"], "upper_arm")
            window.click("Robot")
            for joint, degrees in (("shoulder", 40), ("elbow", 57), ("pitch", -29)):
                window.set(joint, degrees)
            self.assertEqual(window.shown("Touching"), "4 pairs")

    def test_all_links_are_fitted_and_the_robot_is_exported(self):
        with Window(SAMPLE) as window:
            window.click("×")
            before = first_number(window.shown("Wrong"))
            window.click("Fit all links")
            self.assertLess(first_number(window.shown("Wrong")), before / 3)
            parts = first_number(window.shown("Colliders"))
            window.click("Export robot", "URDF, with an SRDF")
            window.enter(str(window.folder / "fitted.urdf"))
            self.assertEqual(len(ElementTree.parse(window.folder / "fitted.urdf").findall("link/collision")), parts)
            window.key("ctrl+z")
            self.assertEqual(first_number(window.shown("Wrong")), before)

    def test_a_rule_for_a_pattern_is_fitted_saved_and_exported_to_mujoco(self):
        with Window(SAMPLE) as window:
            window.click("×", "MuJoCo", "Rules for links")
            window.type_into("Links", "*finger")
            window.set("Max parts", 1)
            window.type_into("Links", "base")
            window.click("Keep their geometry", "Save…")
            window.enter(str(window.folder / "arm.json"))
            settings = json.loads((window.folder / "arm.json").read_text())
            self.assertEqual((settings["preset"], settings["links"]), ("mujoco", [{"match": "*finger", "parts": 1}, {"match": "base", "keep": True}]))
            window.click("Fit all links", "Export robot", "Free base", "MuJoCo (MJCF)")
            window.enter(str(window.folder / "arm.xml"))
            base = ElementTree.parse(window.folder / "arm.xml").find("worldbody/body[freejoint]")
            for body in (base, base.find(".//body[@name='left_finger']")):
                self.assertEqual(len(body.findall("geom[@class='collision']")), 1)

    def test_an_impossible_inertia_is_fixed_only_on_request(self):
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder) / "brick.urdf"
            source.write_text("""<robot name="brick"><link name="brick"><collision><geometry><box size="1 1 1"/></geometry></collision>
                <inertial><mass value="1"/><inertia ixx="1" iyy=".1" izz=".1" ixy="0" ixz="0" iyz="0"/></inertial></link></robot>""")
            with Window(source, "--split") as window:
                def exported_moments(name, *clicks):
                    window.click("Export robot", *clicks, "URDF, with an SRDF")
                    window.enter(str(window.folder / name))
                    inertia = ElementTree.parse(window.folder / name).find("link/inertial/inertia")
                    return [float(inertia.get(moment)) for moment in ("ixx", "iyy", "izz")]

                window.click("Robot")
                self.assertEqual(exported_moments("kept.urdf"), [1, 0.1, 0.1])
                largest, *others = exported_moments("fixed.urdf", "Fix inertias")
                self.assertLessEqual(largest, sum(others))


if __name__ == "__main__":
    unittest.main()
