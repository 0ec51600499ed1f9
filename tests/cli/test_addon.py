"""`hitlab addon`. tests/godot has what needs a Godot."""
import unittest

from command import ROOT, CommandTest

OURS = '"res://addons/hitlab/plugin.cfg"'
START = "; A remark\nconfig_version=5\n\n[physics]\n\nenabled=true\n"


class Addon(CommandTest):
    def test_it_is_enabled_beside_other_plugins_and_all_else_stays(self):
        section = "\n[editor_plugins]\n\nenabled=PackedStringArray({})\n"
        later = "\n[rendering]\n\nenabled=false"
        for before, after in (("", section.format(OURS)),
                              (section.format("") + later, section.format(OURS) + later),
                              (section.format('"res://a (1)/plugin.cfg"'), section.format(OURS + ', "res://a (1)/plugin.cfg"')),
                              (section.format(f'"res://a/plugin.cfg", {OURS}'),) * 2,
                              ("\n[editor_plugins]\n" + later, section.format(OURS) + later)):
            for end in ("\n", "\r\n"):
                settings = self.write("game/project.godot", "")
                settings.write_bytes((START + before).replace("\n", end).encode())
                self.run_hitlab("addon", "game")
                self.assertEqual(settings.read_bytes().decode(), (START + after).replace("\n", end))

    def test_it_installs_every_script_and_renews_only_those_that_differ(self):
        self.write("game/project.godot", START)
        self.run_hitlab("addon", "game/project.godot")
        self.write("game/addons/hitlab/plugin.gd", "older")
        self.assertEqual(self.json("addon", "game")["written"], 1)
        self.assertEqual(*({path.name: path.read_bytes() for path in folder.iterdir()} for folder in (self.folder / "game/addons/hitlab", ROOT / "assets/godot/addon")))

    def test_it_refuses_what_is_no_project_of_godot_4(self):
        self.write("game/project.godot", "config_version=4\n")
        self.write("game/models/a.txt", "")
        self.refuses(1, "project of Godot 3", "addon", "game")
        self.refuses(1, "has no project.godot; the project is", "addon", "game/models")
        self.assertFalse((self.folder / "game/addons").exists())


if __name__ == "__main__":
    unittest.main()
