"""Ragdolls, dropped in Godot under both of its physics engines, beside what its editor makes."""
import os
import statistics
import unittest

from godot import DATA, ENGINES, ROOT, Project, ProjectTest

FIGURE = ROOT / "assets/models/figure.glb"
REAL = [path for path in (DATA / "models/characters/Knight.glb", DATA / "models/characters/mannequin/mannequiny.glb") if path.exists()]


class Ragdolls(ProjectTest):
    def exported(self, source):
        model = self.project.write(source.name, source)
        self.run_hitlab("hitboxes", model, "-o", f"{source.stem}.json")
        self.run_hitlab("export", f"{source.stem}.json", "--to", "godot", "--model", model, "--ragdoll", "-o", model.with_suffix(".tscn"))
        return f"{source.stem}.tscn"

    def drop(self, project, poses, *scenes):
        """Yields a label and the drops, for each engine and scene."""
        for engine in ENGINES:
            project.use(engine)
            for scene, drops in zip(scenes, project.run_script("drop_ragdoll.gd", str(poses), *scenes), strict=True):
                worst = {key: max(drop[key] for drop in drops) for key in ("jerk", "stretch", "backwards", "rest")}
                print(f"{engine}, {scene}: jerk {worst['jerk']:.2f} m/s, stretch {100 * worst['stretch']:.1f} cm, "
                      f"backwards {worst['backwards']:.0f} degrees, rest after {worst['rest']:.1f} s")
                yield (engine, scene), drops

    def assert_fall_well(self, project, poses, *scenes):
        for label, drops in self.drop(project, poses, *scenes):
            self.assertEqual(project.complaints(), [], label)
            self.assertEqual((len(drops), drops[0]["hinges"]), (poses, 4), label)
            self.assertGreater(statistics.median(drop["fall"] for drop in drops), 0.4, label)
            for drop in drops:
                for key, limit in (("jerk", 0.05), ("stretch", 0.02), ("backwards", 3), ("rest", 5), ("lag", 0.02)):
                    self.assertLess(drop[key], limit, (label, key))
                self.assertGreater(drop["sink"], -0.1, label)

    def assert_is_kept_as_a_corpse(self, project, scene):
        for engine in ENGINES:
            project.use(engine)
            (result,) = project.run_script("keep_ragdoll.gd", scene)
            self.assertEqual(project.complaints(), [], engine)
            for key, limit in (("pushed", 0.02), ("reparent", 0.15), ("lift", 0.5), ("carried", 1)):
                self.assertLess(result[key], limit, (engine, result))
            self.assertGreater(result["dropped"], 3, (engine, result))

    def test_an_exported_one_falls_from_20_poses(self):
        scenes = [self.exported(source) for source in [FIGURE, *REAL]]
        self.project.run("--import")
        self.assert_fall_well(self.project, 20, *scenes)
        self.assert_is_kept_as_a_corpse(self.project, scenes[0])

    def test_the_measurements_fail_what_the_editor_makes(self):
        models = [self.project.write(source.name, source).name for source in REAL or [FIGURE]]
        self.project.run("--import")
        for label, drops in self.drop(self.project, 20, *models):
            self.assertGreater(max(drop["backwards"] for drop in drops), 30, label)

    def test_the_addon_makes_one_that_a_teammate_without_hitlab_gets_too(self):
        self.project.write("figure.glb", FIGURE)
        self.project.import_options("figure.glb", hitlab__collider="ragdoll", hitlab__mass=70.0, nodes__root_scale=1.2)
        self.run_hitlab("addon", "game")
        self.project.run("--import")
        self.assertEqual(self.project.complaints(), [])
        self.assertIn("70.0 kg", self.project.log)
        teammate = Project(self.folder / "teammate", self.project.folder)
        teammate.run("--import", environment={**os.environ, "PATH": str(self.folder)})
        self.assertEqual(teammate.complaints(), [])
        self.assert_fall_well(teammate, 5, "figure.glb")
        self.assert_is_kept_as_a_corpse(self.project, "figure.glb")


if __name__ == "__main__":
    unittest.main()
