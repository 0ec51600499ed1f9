import os
import re
import shutil
import unittest
from pathlib import Path
from unittest import mock
from xml.etree import ElementTree

from command import ON_WINDOWS, ROOT, CommandTest

ARM = ROOT / "assets/robots/sample_arm/arm.urdf"
DATA = os.environ.get("HITLAB_DATA")
QUICK = ("--poses", 200, "--max-gap", "2cm")
WEDGE = "v 0 0 0\nv .1 0 0\nv 0 .1 0\nv 0 0 .1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
BY_HAND = """<?xml version='1.0' encoding='{encoding}'?>
<!DOCTYPE robot>
<!-- Größe <collision> in a comment -->
<robot   name = 'a &amp; b' xmlns:drake="x">
\t<link name='yes'>
\t\t<!-- first -->
\t\t<collision name="bumper"><geometry><box size="1 1 1"/></geometry><drake:soft  level='2' /></collision>
\t\t<visual><geometry><mesh filename='meshes/wedge.obj' /></geometry></visual>
\t\t<!-- second -->
\t\t<collision/>
\t\t<own><![CDATA[</link>]]></own>
\t</link>
\t<link name="1e3: &quot;&lt;ü&gt;"><visual><geometry><box size=".1 .2 .3"/></geometry></visual></link>
\t<link name="kept"><collision><geometry><sphere  radius="0.010"/></geometry></collision></link>
\t<joint name="a" type="continuous"><parent link="yes"/><child link="1e3: &quot;&lt;ü&gt;"/></joint>
\t<joint name="b" type="fixed"><parent link="yes"/><child link="kept"/><origin xyz="5 0 0"/></joint>
\t<gazebo reference="yes"><collision><surface/></collision></gazebo>
</robot>
<!-- the end -->
"""


def without_collisions(text):
    return re.sub(r'\s*<collision( name="\w+")?>\s*<(origin|geometry)\b.*?</collision>|\s*<collision/>', "", text, flags=re.S)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class RobotCommand(CommandTest):
    def by_hand(self, encoding="UTF-8", newline="\n"):
        self.write("in/meshes/wedge.obj", WEDGE)
        (self.folder / "in/robot.urdf").write_bytes(BY_HAND.format(encoding=encoding).replace("\n", newline).encode(encoding))
        return "in/robot.urdf"

    def test_nothing_but_collision_changes_not_even_whitespace(self):
        for newline in ("\n", "\r\n"):
            source = self.by_hand(newline=newline)
            self.json("robot", source, "-o", "in/new.urdf", *QUICK)
            old, new = ((self.folder / name).read_bytes().decode() for name in (source, "in/new.urdf"))
            self.assertEqual(without_collisions(new), without_collisions(old))
            self.assertEqual(new.count("\r"), new.count("\n") if "\r" in newline else 0)
            self.assertIn('<sphere  radius="0.010"/>', new)
            self.assertIn(f"</geometry>{newline}\t\t\t<drake:soft  level='2' />{newline}\t\t</collision>", new)
            first, second, _ = ElementTree.fromstring(new).findall("link")
            collision, = first.findall("collision")
            self.assertEqual(collision.get("name"), "bumper")
            self.assertEqual(collision.find("{x}soft").get("level"), "2")
            self.assertEqual(second.find("collision/geometry/box").get("size"), "0.1 0.2 0.3")

    def test_other_encodings_come_back_as_utf8(self):
        for encoding in ("UTF-16", "ISO-8859-1"):
            self.json("robot", self.by_hand(encoding), "-o", "in/new.urdf", *QUICK)
            self.assertEqual(ElementTree.parse(self.folder / "in/new.urdf").findall("link")[1].get("name"), '1e3: "<ü>')

    def test_meshes_are_found_from_the_new_place(self):
        (self.folder / "far/away").mkdir(parents=True)
        for source in (self.by_hand(), ARM):
            fitted = self.json("robot", source, "-o", "far/away/new.urdf", *QUICK)
            graded = self.json("robot", "far/away/new.urdf", *QUICK)
            self.assertEqual([link["parts"] for link in graded["links"]], [link["parts"] for link in fitted["links"]])
            self.assert_close([link["gap"] for link in graded["links"]], [link["gap"] for link in fitted["links"]], 2e-4)
        self.assertIn('"package://sample_arm/meshes/base.obj"', (self.folder / "far/away/new.urdf").read_text())

    def test_a_new_mesh_path_stays_inside_its_quotes(self):
        (self.folder / self.by_hand()).parent.rename(self.folder / "it's a&b")
        self.json("robot", "it's a&b/robot.urdf", "-o", "new.urdf", *QUICK)
        self.assertEqual(ElementTree.parse(self.folder / "new.urdf").find("link/visual//mesh").get("filename"), "it's a&b/meshes/wedge.obj")

    def test_an_srdf_in_another_encoding_keeps_its_text(self):
        for encoding in ("UTF-16", "ISO-8859-1"):
            path = self.folder / "own.srdf"
            path.write_bytes(f"<?xml version='1.0' encoding='{encoding}'?>\n<robot><group name='Größe'/></robot>".encode(encoding))
            self.json("robot", ARM, "-o", "arm.urdf", "--srdf", path, "--keep", "--poses", 1)
            self.assertEqual(ElementTree.parse(path).find("group").get("name"), "Größe")

    def test_in_a_ros_package_new_meshes_get_its_name(self):
        self.write("in/package.xml", "<package><name>my_robot</name></package>")
        self.json("robot", self.by_hand(), "-o", "in/new.urdf", *QUICK)
        name = ElementTree.parse(self.folder / "in/new.urdf").find("link/collision/geometry/mesh").get("filename")
        self.assertTrue((self.folder / name.replace("package://my_robot", "in")).is_file(), name)

    def test_the_srdf_lists_the_ignored_pairs_and_keeps_what_the_user_wrote(self):
        report = self.json("robot", ARM, "-o", "arm.urdf", *QUICK)
        pairs = ElementTree.parse(self.folder / "arm.srdf").findall("disable_collisions")
        self.assertEqual([[pair.get("link1"), pair.get("link2")] for pair in pairs], report["ignored_pairs"])
        self.assertIn(["base", "turret"], report["ignored_pairs"])
        self.assertNotIn(["base", "palm"], report["ignored_pairs"])

        own = ('<robot name="sample_arm">\n  <group name="arm"/>\n  <disable_collisions link1="turret" link2="base" reason="User"/>\n'
               '  <disable_collisions link1="base" link2="palm" reason="Never"/>\n</robot>\n')
        path = self.write("arm.srdf", own)
        self.assertIn("left as it is", self.run_hitlab("robot", ARM, "-o", "arm.urdf", "--keep", "--poses", 200).stderr)
        self.assertEqual(path.read_text(), own)
        self.assertIn('"base" and "palm" can touch', self.run_hitlab("robot", ARM, "-o", "arm.urdf", "--srdf", path, *QUICK).stderr)
        self.assertTrue(path.read_text().startswith(own.removesuffix("</robot>\n")))
        self.assertEqual(len(ElementTree.parse(path).findall("disable_collisions")), len(report["ignored_pairs"]) + 1)

    def update_srdf(self, text=None):
        path = self.folder / "arm.srdf" if text is None else self.write("arm.srdf", text)
        self.run_hitlab("robot", ARM, "-o", "arm.urdf", "--srdf", path, "--keep", "--poses", 200)
        return path.read_text()

    def test_the_users_entries_stand_and_a_rerun_changes_nothing(self):
        own = ('<robot name="cell">\n  <!-- mine -->\n  <disable_collisions link1="base" link2="palm" reason="Default"/>\n'
               '  <enable_collisions link1="turret" link2="base"/>\n  <disable_collisions link1="table" link2="base" reason="Never"/> <!-- why -->\n')
        text = self.update_srdf(own + "</robot>\n")
        self.assertTrue(text.startswith(own), text)
        self.assertIn('link1="turret" link2="upper_arm"', text)
        self.assertNotIn('link1="base" link2="turret"', text)
        self.assertEqual(self.update_srdf(), text)

    def test_a_pair_that_the_user_took_out_stays_out(self):
        text = self.update_srdf()
        line = re.findall(r'.*reason="Never".*\n', text)[-1]
        for edited in (text.replace(line, ""), re.sub(r"<!--.*?-->", "", text.replace(line, ""), flags=re.S)):
            self.assertEqual(self.update_srdf(edited).count("<disable"), text.count("<disable") - 1)
            self.assertNotIn(line, self.update_srdf())

    def test_a_pair_of_our_own_goes_when_its_links_can_touch(self):
        text = self.update_srdf()
        stale = text.replace("<!-- hitlab's", '<disable_collisions link1="base" link2="palm" reason="Never"/>\n  <!-- hitlab\'s')
        self.assertEqual(self.update_srdf(stale.replace("take out.", "take out.\nNever base: palm")), text)

    def test_an_extension_that_we_do_not_write_is_refused_before_the_work(self):
        for name in ("x.usdc", "x.sdf", "x.urdf.xacro"):
            self.refuses(2, "hitlab writes no robot as", "robot", "missing.urdf", "-o", name)
        for target, name in (("mjcf", "x.urdf"), ("urdf", "x.yml"), ("spheres", "x.xrdf")):
            self.refuses(2, f"--to {target} must end in", "robot", "missing.urdf", "--to", target, "-o", name)

    def test_limits_on_parts_and_shapes_hold(self):
        report = self.json("robot", ARM, "-o", "arm.urdf", "--parts", 2, "--shapes", "box", "--poses", 1)
        for link, figures in zip(ElementTree.parse(self.folder / "arm.urdf").findall("link"), report["links"]):
            self.assertEqual([shape.tag for shape in link.findall("collision/geometry/*")], ["box"] * figures["parts"])
            self.assertLessEqual(figures["parts"], 2)
        self.refuses(1, "the gap is above 1 mm on base", "robot", ARM, "-o", "best.urdf", "--parts", 1, "--max-gap", "1mm", "--poses", 1)
        self.assertTrue((self.folder / "best.urdf").exists())

    def test_a_pose_is_reported(self):
        pose = self.json("robot", ARM, "--poses", 500, "--at", "shoulder=1.7,elbow=0.63,pitch=-1.07")["pose"]
        self.assertEqual(pose["touching"], [["base", "wrist"]])
        self.refuses(1, "goes from -2.6 to 1.1", "robot", ARM, "--at", "elbow=3")
        self.refuses(1, 'no joint "grip_right" that moves by itself', "robot", ARM, "--at", "grip_right=0.01")

    def test_the_source_is_never_written_to(self):
        package = Path(shutil.copytree(ARM.parent, self.folder / "sample_arm"))
        (self.folder / "link.urdf").symlink_to(package / "arm.urdf")
        (self.folder / "mesh.urdf").symlink_to(package / "meshes/base.obj")
        (self.folder / "materials.urdf").symlink_to(package / "meshes/samples.mtl")
        before = contents(self.folder)
        for output in ("sample_arm/arm.urdf", "link.urdf", "mesh.urdf", "materials.urdf"):
            self.refuses(1, "would replace one of the inputs", "robot", package / "arm.urdf", "-o", output)
        self.refuses(1, "would replace one of the inputs", "robot", package / "arm.urdf", "-o", "new.urdf", "--srdf", "link.urdf")
        self.refuses(1, "its folder is not there", "robot", package / "arm.urdf", "-o", "nowhere/new.urdf")
        self.assertEqual(contents(self.folder), before)

    def test_a_package_can_be_named(self):
        shutil.copy(ARM, self.folder)
        self.refuses(1, 'the package "sample_arm" is neither above', "robot", "arm.urdf", "-o", "new.urdf")
        self.json("robot", "--package", f"sample_arm={ARM.parent}", "arm.urdf", "--poses", 1)
        self.refuses(2, "NAME=DIR", "robot", "arm.urdf", "--package", "sample_arm")

    def test_rules_for_links_hold_as_options_and_in_a_file(self):
        def written(*options):
            report = self.json("robot", ARM, "-o", "arm.urdf", "--poses", 1, *options)
            return {link.pop("name"): link for link in report["links"]}, (self.folder / "arm.urdf").read_text()

        links, text = written("--total-parts", 24, "--keep-links", "base,w*", "--link", "*finger:gap=2mm,shapes=hull+box,vertices=12", "--link", "turret:parts=2")
        self.assertEqual([name for name, link in links.items() if link["kept"]], ["base", "wrist", "tool"])
        self.assertLessEqual(sum(link["parts"] for link in links.values()), 24)
        self.assertLessEqual(links["left_finger"]["gap"], 0.002)
        self.assertLessEqual(links["turret"]["parts"], 2)
        rules = [{"match": "base", "keep": True}, {"match": "w*", "keep": True}, {"match": "turret", "parts": 2},
                 {"match": "*finger", "max_gap": "2mm", "shapes": ["hull", "box"], "vertices": 12}]
        self.assertEqual(written("--settings", self.write("arm.json", {"total_parts": 9, "links": rules}), "--total-parts", 24), (links, text))

        self.refuses(1, 'the pattern "leg*" matches no link', "robot", ARM, "-o", "x.urdf", "--keep-links", "leg*")
        self.refuses(2, '"colour=red" is none of', "robot", ARM, "-o", "x.urdf", "--link", "base:colour=red")
        self.refuses(1, 'bad.json: the pattern "leg"', "robot", ARM, "-o", "x.urdf", "--settings", self.write("bad.json", {"links": [{"match": "leg"}]}))
        self.refuses(1, "links[0].parts", "robot", ARM, "-o", "x.urdf", "--settings", self.write("bad.json", {"links": [{"match": "base", "parts": 0}]}))

    def test_a_wheel_without_visuals_gets_a_motor_and_an_arm_a_servo(self):
        self.write("cart.urdf", """<robot name="cart"><link name="base"><visual><geometry><box size="1 1 1"/></geometry></visual></link>
            <link name="wheel"><collision><geometry><cylinder radius="1" length="0.1"/></geometry></collision></link>
            <link name="boom"><collision><geometry><box size="3 0.1 0.1"/></geometry></collision></link>
            <joint name="axle" type="continuous"><parent link="base"/><child link="wheel"/><axis xyz="0 0 1"/><limit effort="3" velocity="9"/></joint>
            <joint name="slew" type="continuous"><parent link="base"/><child link="boom"/><axis xyz="0 0 1"/><origin xyz="0 0 2"/></joint></robot>""")
        self.json("robot", "cart.urdf", "-o", "cart.xml", "--poses", 1)
        actuators = ElementTree.parse(self.folder / "cart.xml").find("actuator")
        self.assertEqual([(each.tag, each.get("joint"), each.get("forcerange")) for each in actuators], [("motor", "axle", "-3 3"), ("general", "slew", None)])

    def test_the_first_settings_file_opens(self):
        report = self.json("robot", ARM, "-o", "arm.urdf", "--poses", 1, "--settings", ROOT / "tests/fixtures/robot_settings_v1.json")
        self.assertEqual([(link["kept"], link["max_gap"]) for link in report["links"] if link["name"] in ("base", "left_finger")], [(True, 0.0085), (False, 0.004)])

    def test_an_mjcf_keeps_its_text_and_none_of_its_files_is_written_to(self):
        folder = Path(shutil.copytree(ROOT / "tests/fixtures/odd_robot", self.folder / "odd"))
        before = contents(folder)
        for output in ("odd/scene.xml", "odd/parts/limbs.xml"):
            self.refuses(1, "would replace one of the inputs", "robot", "odd/scene.xml", "-o", output)
        self.refuses(1, "written as MJCF or as OpenUSD", "robot", "odd/scene.xml", "-o", "odd.urdf")
        self.assertEqual(contents(folder), before)
        fitted = self.json("robot", "odd/scene.xml", "-o", "fitted.xml", "--poses", 1)
        text = (self.folder / "fitted.xml").read_text()
        for path in before:
            for line in path.read_text().splitlines() if path.suffix == ".xml" else []:
                if not re.search("<(geom|include|compiler|/?mujoco)", line):
                    self.assertIn(line.strip(), text)
        self.assertEqual([link["parts"] for link in self.json("robot", "fitted.xml", "--poses", 1)["links"]], [link["parts"] for link in fitted["links"]])

    @unittest.skipIf(ON_WINDOWS, "the stand-in for xacro is a shell script")
    def test_a_xacro_is_expanded_where_xacro_is_installed(self):
        source = self.write("a b.urdf.xacro", '<robot xmlns:xacro="x"><xacro:ball/></robot>')
        with mock.patch.dict(os.environ, PATH=str(self.folder / "bin")):
            self.refuses(1, "install xacro", "info", source)
            ball = '<robot><link name=\\"$4\\"><visual><geometry><sphere radius=\\"1\\"/></geometry></visual></link></robot>'
            self.write("bin/xacro", f'#!/bin/sh\n[ -f "$3" ] && [ -n "$4" ] || {{ echo "no size given" >&2; exit 2; }}\necho "{ball}" >"$2"\n').chmod(0o755)
            self.refuses(1, "xacro cannot expand it, and says: no size given", "robot", source)
            self.json("robot", source, "-o", "plain.urdf", "--xacro-arg", "size:=very big; yes")
        self.assertEqual(ElementTree.parse(self.folder / "plain.urdf").find("link[collision]").get("name"), "size:=very big; yes")

    def test_other_commands_take_a_robot(self):
        self.assertEqual([node["name"] for node in self.json("info", ARM)["nodes"]][:3], ["base", "turret", "upper_arm"])
        hit, = self.rows("cast", ARM, "--split", "--rays", "-", stdin="1,0.05,0,-1,0,0")
        self.assertEqual(hit["object"], "base")
        self.assertAlmostEqual(float(hit["distance"]), 0.88)

    @unittest.skipUnless(DATA, "HITLAB_DATA is not set")
    def test_the_panda_is_closer_than_its_makers_have_it_with_no_more_parts(self):
        folder = Path(DATA) / "models/robots/example-robot-data/robots/panda_description"
        makers = self.json("robot", folder / "urdf/panda_collision.urdf", "--poses", 1)
        ours = self.json("robot", folder / "urdf/panda.urdf", "-o", "panda.urdf", "--parts", 3)
        for theirs, own in zip(makers["links"], ours["links"]):
            self.assertLessEqual(own["parts"], theirs["parts"], own["name"])
            self.assertTrue(own["gap"] < theirs["gap"] or theirs["parts"] == 0, (own, theirs))
        # MoveIt's own SRDF ignores every pair that we ignore.
        moveit = {frozenset((pair.get("link1"), pair.get("link2"))) for pair in ElementTree.parse(folder / "srdf/panda.srdf").iter("disable_collisions")}
        self.assertEqual(set(map(frozenset, ours["ignored_pairs"])) - moveit, set())


if __name__ == "__main__":
    unittest.main()
