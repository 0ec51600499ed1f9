import json
import shutil
import unittest

from character import FIGURE, HITBOXES, CharacterTest, Glb, inverse, part_under
from command import MODELS
from exported import IDENTITY, box_part, godot_parts, godot_sections, rod_part, times

QUICK = ["--effort", "0.2"]
AT_THE_FACE = "0,1.69,3,0,0,-1"


class Posing(CharacterTest):
    def test_the_skin_is_where_the_specification_puts_it(self):
        points = Glb(FIGURE).skinned_points("Crouch", 1.0)
        self.assertLess(self.farthest_from_skin(points, FIGURE, "Crouch", 1.0), 1e-6)
        self.assertGreater(self.farthest_from_skin(points, FIGURE, "Crouch", 0.5), 0.05)

    def test_parts_move_with_their_bones(self):
        figure = Glb(FIGURE)
        rest, posed = figure.places(), figure.places("Crouch", 0.8)
        motions = {node["name"]: times(posed[i], inverse(rest[i])) for i, node in enumerate(figure.nodes)}
        self.assert_hit_as_in_pose([part_under(motions.get(part.get("bone"), IDENTITY), part) for part in HITBOXES["parts"]], FIGURE, "Crouch", 0.8)

    def test_a_shot_names_its_part_and_a_crouch_ducks_it(self):
        def shoot(*pose):
            return [hit["part"] for hit in self.rows("cast", FIGURE, "--collider-file", self.hitboxes, "--with-part", "--rays", "-", *pose, stdin=AT_THE_FACE)]

        self.assertEqual([shoot(), shoot("--clip", "walk"), shoot("--clip", "Crouch", "--at", 1.2)], [["head"], ["head"], []])
        late = self.run_hitlab("cast", FIGURE, "--rays", "-", "--clip", "Crouch", "--at", 3.6, stdin=AT_THE_FACE)
        self.assertIn("ends after 2.4 s", late.stderr)
        self.assertEqual(len(late.stdout.splitlines()), 2)

    def test_every_command_sees_the_pose_that_a_scene_starts_in(self):
        def thrown_at(start):
            figure = {"model": str(FIGURE), "animation": {"clip": "Crouch", "start": start}}
            scene = self.write("s.json", {"version": 2, "objects": [figure]})
            return len(self.json("throw", scene, "--from", "0,1.69,3", "--velocity", "0,0,-20", "--gravity", "0,0,0")["contacts"])

        self.assertEqual([thrown_at(0), thrown_at(1.2)], [1, 0])
        # Round the chest, and round the head that a crouch brings down to that height.
        girths = [self.json("girth", FIGURE, "--at", "0,1.2,0.3", "--normal", "0,1,0", *pose)["tape"] for pose in ([], ["--clip", "Crouch", "--clip-at", 1.2])]
        self.assertGreater(girths[0], 0.8)
        self.assertLess(girths[1], 0.6)

    def test_what_is_missing_is_named(self):
        cast = ["--rays", "-"]
        self.refuses(1, 'no clip "Wlak"; its clips are Walk, Crouch, Wave', "cast", FIGURE, *cast, "--clip", "Wlak")
        self.refuses(1, "kettle.obj: it has no skin and no clips", "cast", MODELS / "kettle.obj", *cast, "--clip", "Walk")
        self.refuses(1, "split into its nodes", "cast", FIGURE, *cast, "--clip", "Walk", "--split")
        self.refuses(2, "--at needs --clip", "cast", FIGURE, *cast, "--at", 1)
        self.refuses(1, "kettle.obj: it has no skin", "hitboxes", MODELS / "kettle.obj", "-o", "a.json")
        self.refuses(1, 'no skin, and so no bone "head"', "cast", MODELS / "kettle.obj", *cast, "--collider-file", self.hitboxes)
        skull = self.write("skull.json", {"parts": [{**HITBOXES["parts"][0], "bone": "Head_M"}]})
        for command in (["cast", FIGURE, *cast, "--collider-file", skull], ["hitboxes", FIGURE, "--prove", skull],
                        ["export", skull, "--to", "godot", "--model", FIGURE, "-o", "a.tscn"]):
            self.refuses(1, 'no bone "Head_M"; its bones are head, ', *command)
        self.refuses(1, 'no attachment "sword"; it has staff', "hitboxes", FIGURE, "--attach", "sword", "-o", "a.json")
        self.refuses(1, "nothing of its skin is left", "hitboxes", FIGURE, "--skip-bones", "hips", "-o", "a.json")
        self.refuses(2, "a capsule, a box or a sphere", "hitboxes", FIGURE, "--shapes", "hull", "-o", "a.json")
        self.refuses(1, "figure.glb", "hitboxes", shutil.copy(FIGURE, self.folder), "-o", "figure.glb")
        self.assertEqual((self.folder / "figure.glb").read_bytes(), FIGURE.read_bytes())
        self.assertFalse((self.folder / "a.json").exists())


class Fitting(CharacterTest):
    def fit(self, model, *options):
        self.report = self.json("hitboxes", model, "-o", "fit.json", *QUICK, *options)
        return json.loads((self.folder / "fit.json").read_text())["parts"]

    def test_the_report_is_that_of_the_file(self):
        parts = self.fit(FIGURE, "--parts", 12, "--shapes", "box", "--skip-clips", "Wave")
        self.assertEqual({part["type"] for part in parts}, {"box"})
        self.assertEqual((self.report["parts"], self.report["attachments_left_out"]), (len(parts), ["staff"]))
        self.assertLessEqual(len(parts), 12)
        self.assertEqual([clip["name"] for clip in self.report["clips"]], ["Walk", "Crouch"])
        self.assertAlmostEqual(self.report["agreement"] + self.report["phantom"] + self.report["leak"], 1)
        self.assertLess(self.report["worst"]["agreement"], self.report["agreement"])
        scored = self.json("hitboxes", FIGURE, "--prove", "fit.json", "--skip-clips", "Wave", "--min-agreement", 0.99, code=1)
        self.assertAlmostEqual(scored["agreement"], self.report["agreement"], delta=1e-4)

    def test_bones_without_names_or_of_one_name_are_told_apart(self):
        for name in (None, "joint"):
            figure = Glb(FIGURE)
            for node in figure.nodes:
                node.pop("name")
                node.update({"name": name} if name else {})
            model = figure.save(self.folder / "plain.glb")
            bones = self.json("info", model)["bones"]
            self.assertEqual(len(set(bones) - {""}), 23)
            parts = self.fit(model)
            self.assertLessEqual({part["bone"] for part in parts}, set(bones))
            self.assertGreater(self.report["worst"]["agreement"], 0.8)
            (hit,) = self.rows("cast", model, "--collider-file", "fit.json", "--with-part", "--rays", "-", "--clip", "Walk", stdin=AT_THE_FACE)
            self.assertEqual(hit["part"], "joint#5" if name else "bone_4")

            # Godot is given a copy in which they have those names.
            self.hitboxes = self.folder / "fit.json"
            scene = self.export(self.hitboxes, "godot", "plain.tscn", "--model", model).read_text()
            self.assert_hit_as_in_pose(posed_godot_parts(scene, self.folder, "Wave", 0.4), model, "Wave", 0.4)
            self.assertEqual(len(list(self.folder.glob("plain_model*.glb"))), 1)


class OtherFiles(CharacterTest):
    def setUp(self):
        super().setUp()
        still, moves = Glb(FIGURE), Glb(FIGURE)
        del still.json["animations"], moves.json["meshes"], moves.json["skins"]
        for node in moves.nodes:
            node["name"] = "mixamorig:" + node["name"]
            node.pop("mesh", None)
            node.pop("skin", None)
        (self.folder / "clips").mkdir()
        self.still, self.moves = still.save(self.folder / "still.glb"), moves.save(self.folder / "clips/moves.glb")

    def test_clips_come_from_a_file_or_a_folder(self):
        own = self.shots(FIGURE, "--clip", "Crouch", "--at", 1)
        for clips in (self.moves, "clips"):
            self.assert_close(self.shots(self.still, "--clips", clips, "--clip", "Crouch", "--at", 1), own, 1e-5)
        report = self.json("hitboxes", self.still, "--clips", self.moves, "-o", "fit.json", *QUICK)
        self.assertEqual([clip["name"] for clip in report["clips"]], ["Walk", "Crouch", "Wave"])
        self.assertGreater(report["right_zone"], 0.92)
        parts = json.loads((self.folder / "fit.json").read_text())["parts"]
        self.assertEqual({part["zone"] for part in parts}, {"head", "torso", "arm", "leg"})

    def test_a_scene_keeps_its_character_when_a_clip_file_is_gone(self):
        figure = {"model": "still.glb", "import": {"clips": ["clips/moves.glb", "gone.fbx"]}, "animation": {"clip": "Crouch", "start": 1}}
        scene = self.write("s.json", {"version": 3, "objects": [figure]})
        self.assertIn("gone.fbx are left out", self.run_hitlab("cast", scene, "--rays", "-", stdin=AT_THE_FACE).stderr)
        self.assert_close(self.shots(scene), self.shots(FIGURE, "--clip", "Crouch", "--at", 1), 1e-5)

    def test_wrong_files_are_refused_with_the_names_of_the_bones(self):
        other = Glb(self.moves)
        for index, node in enumerate(other.nodes):
            node["name"] = f"tentacle{index}"
        fit = ["-o", "a.json"]
        self.refuses(1, "squid.glb: its clips are for another skeleton: they move tentacle0", "hitboxes", self.still, *fit,
                     "--clips", other.save(self.folder / "squid.glb"))
        self.refuses(1, "gone.fbx", "hitboxes", self.still, *fit, "--clips", "gone.fbx")
        self.refuses(1, "it has only clips", "hitboxes", self.moves, *fit)
        self.refuses(1, "moves.glb", "export", self.hitboxes, "--to", "gltf", "--model", self.still, "--clips", self.moves, "-o", self.moves)
        statue = Glb(self.still)
        del statue.json["skins"], statue.nodes[statue.node("body")]["skin"]
        self.refuses(1, "no clip moves any of staff, body", "hitboxes", statue.save(self.folder / "statue.glb"), *fit)
        self.refuses(1, "plinth must be on a bone", "export", self.hitboxes, "--to", "godot", "--model", FIGURE, "--ragdoll", "-o", "a.tscn")

    def test_hitboxes_are_as_good_on_an_export_with_another_rest_pose(self):
        first = self.json("hitboxes", FIGURE, "-o", "fit.json", *QUICK)
        lowered = Glb(FIGURE)
        for side, sign in (("L", -1), ("R", 1)):
            lowered.nodes[lowered.node(f"upper_arm.{side}")]["rotation"] = [0, 0, sign * 0.3826834, 0.9238795]
        second = self.json("hitboxes", lowered.save(self.folder / "a_pose.glb"), "--prove", "fit.json")
        self.assertAlmostEqual(second["agreement"], first["agreement"], delta=0.005)


def posed_godot_parts(text, folder, clip, seconds):
    """Godot's importer makes the joints a Skeleton3D below their parent, and an attachment follows its bone."""
    sections = godot_sections(text)
    model = Glb(folder / sections[1]["path"])
    places = model.places(clip, seconds)
    parents = {child: index for index, node in enumerate(model.nodes) for child in node.get("children", [])}
    joints = {joint for skin in model.json["skins"] for joint in skin["joints"]}
    for attachment in (each for each in sections if each.get("type") == "BoneAttachment3D"):
        bone = above = model.node(json.loads(attachment["bone_name"]))
        path = ["Skeleton3D"]
        while above in parents:
            above = parents[above]
            path = path if above in joints else [model.nodes[above]["name"]] + path
        assert attachment["parent"] == "/".join(path), (attachment, path)
        numbers = [x for row in places[bone] for x in row[:3]] + [row[3] for row in places[bone]]
        text = text.replace(f"bone_name = {attachment['bone_name']}\n", f"transform = Transform3D({', '.join(map(repr, numbers))})\n")
        text = text.replace(f'parent="{attachment["parent"]}"', 'parent="."').replace(f'parent="{attachment["parent"]}/', 'parent="')
    return godot_parts(text)


def posed_gltf_parts(model, clip, seconds):
    parts = []
    for index, place in model.places(clip, seconds).items():
        for role in model.nodes[index].get("extensions", {}).get("KHR_physics_rigid_bodies", {}).values():
            shape = model.json["extensions"]["KHR_implicit_shapes"]["shapes"][role["geometry"]["shape"]]
            sizes = shape[shape["type"]]
            parts.append(box_part(place, sizes["size"]) if "size" in sizes else rod_part(place, sizes.get("radius") or sizes["radiusTop"], sizes.get("height", 0)))
    return parts


class Exporting(CharacterTest):
    def test_a_gltf_gets_them_as_children_of_its_joints_and_keeps_all_else(self):
        exported = Glb(self.export(self.hitboxes, "gltf", "a.glb", "--model", FIGURE))
        self.assert_hit_as_in_pose(posed_gltf_parts(exported, "Crouch", 0.8), FIGURE, "Crouch", 0.8)
        original = Glb(FIGURE)
        self.assertIn(exported.node("head_hitbox"), exported.nodes[original.node("head")]["children"])
        for member in ("meshes", "materials", "skins", "animations", "accessors"):
            self.assertEqual(exported.json[member], original.json[member])
        self.assertEqual(exported.binary, original.binary)

        # Exporting onto that file again replaces the earlier hitboxes.
        again = Glb(self.export(self.hitboxes, "gltf", "b.glb", "--model", "a.glb", "--body", "trigger", "--layer", 3))
        parts = posed_gltf_parts(again, "Walk", 0.2)
        self.assertEqual(len(parts), len(HITBOXES["parts"]))
        self.assert_hit_as_in_pose(parts, FIGURE, "Walk", 0.2)

    def test_a_gltf_of_several_files_comes_out_whole(self):
        figure = Glb(FIGURE)
        figure.json["buffers"][0]["uri"] = "the%20figure.bin"
        source = self.write("source/figure.gltf", figure.json)
        source.with_name("the figure.bin").write_bytes(figure.binary)
        self.export(self.hitboxes, "gltf", "a.gltf", "--model", source)
        shutil.rmtree(source.parent)
        self.assertLess(self.farthest_from_skin(Glb(FIGURE).skinned_points("Wave", 0.4), "a.gltf", "Wave", 0.4), 1e-6)

    def test_godot_gets_an_area_on_an_attachment_for_each(self):
        model = shutil.copy(FIGURE, self.folder)
        text = self.export(self.hitboxes, "godot", "a.tscn", "--model", model, "--layer", 4).read_text()
        self.assert_hit_as_in_pose(posed_godot_parts(text, self.folder, "Crouch", 0.8), FIGURE, "Crouch", 0.8)
        sections = godot_sections(text)
        self.assertEqual(sections[1]["path"], "figure.glb")
        head = next(each for each in sections if each.get("name") == "head")
        self.assertEqual((head["type"], head["parent"], head["collision_layer"]), ("Area3D", "armature/Skeleton3D/head_hitboxes", "16"))

    def test_a_gltf_ragdoll_has_joints_whose_two_ends_meet(self):
        self.run_hitlab("hitboxes", FIGURE, "-o", self.hitboxes, *QUICK)
        exported = Glb(self.export(self.hitboxes, "gltf", "a.glb", "--model", FIGURE, "--ragdoll", "--mass", 70))
        roles = {index: node.get("extensions", {}).get("KHR_physics_rigid_bodies", {}) for index, node in enumerate(exported.nodes)}
        masses = [role["motion"]["mass"] for role in roles.values() if "motion" in role]
        joints = {index: role["joint"] for index, role in roles.items() if "joint" in role}
        self.assertAlmostEqual(sum(masses), 70)
        self.assertEqual(len(joints), len(masses) - 1)
        places = exported.places()
        for index, joint in joints.items():
            self.assert_close(*([row[3] for row in places[end]] for end in (index, joint["connectedNode"])), 1e-6)
        self.assertEqual(exported.nodes[exported.node("head_hitbox")]["extras"]["zone"], "head")
        # Plain hitboxes replace all of it.
        again = Glb(self.export(self.hitboxes, "gltf", "b.glb", "--model", "a.glb"))
        self.assert_hit_as_in_pose(posed_gltf_parts(again, "Walk", 0.2), FIGURE, "Walk", 0.2)

    def test_a_unit_that_was_set_here_is_undone(self):
        doubled = [{**part, **{key: [2 * x for x in part[key]] for key in ("a", "b", "center", "size") if key in part},
                    **({"radius": 2 * part["radius"]} if "radius" in part else {})} for part in HITBOXES["parts"]]
        large = self.write("large.json", {"import": {"scale": 2, "up": "y"}, "parts": doubled})
        exported = Glb(self.export(large, "gltf", "a.glb", "--model", FIGURE))
        self.assert_hit_as_in_pose(posed_gltf_parts(exported, "Crouch", 0.8), FIGURE, "Crouch", 0.8)

    def test_it_says_where_bones_are_lost(self):
        self.export(self.hitboxes, "godot", "a.tscn")
        self.assertIn("name the character with --model", self.notes)
        self.export(self.hitboxes, "unreal", "a.fbx", "--model", FIGURE)
        self.assertIn("as they lie at rest", self.notes)
        self.export(self.scene({"model": str(FIGURE), "collider": HITBOXES}), "gltf", "b.glb")
        self.assertIn("written at rest and without bones", self.notes)
        self.refuses(1, "no moving body", "export", self.hitboxes, "--to", "unity", "--free", "-o", "a.json")


if __name__ == "__main__":
    unittest.main()
