"""The unpacked zip under Wine, beside the same commit for Linux. See scripts/test windows."""
import os
import random
import re
import subprocess
import unittest
from pathlib import Path

from command import HITLAB, MODELS, ROOT, CommandTest

FOLDER = Path(os.environ["HITLAB_FOLDER"])
LINUX = os.environ["HITLAB_LINUX"]
SYSTEM_LIBRARIES = {"advapi32", "gdi32", "imm32", "kernel32", "msvcrt", "ole32", "oleaut32", "setupapi", "shell32", "user32",
                    "version", "winmm"}


def headers(name):
    return subprocess.run(["x86_64-w64-mingw32-objdump", "-p", FOLDER / name], check=True, capture_output=True, text=True).stdout


class Package(CommandTest):
    def test_needs_no_dll_but_the_systems(self):
        for name in ("hitlab.exe", "hitlab.com"):
            needed = {dll.lower() for dll in re.findall(r"DLL Name: (\w+)", headers(name))}
            self.assertIn("kernel32", needed)
            self.assertLessEqual(needed, SYSTEM_LIBRARIES)

    def test_only_the_com_opens_a_console(self):
        self.assertIn("(Windows GUI)", headers("hitlab.exe"))
        self.assertIn("(Windows CUI)", headers("hitlab.com"))

    def test_has_its_icon_version_and_manifest(self):
        program = (FOLDER / "hitlab.exe").read_bytes()
        version = self.run_hitlab("--version").stdout.split()[1]
        self.assertEqual(FOLDER.name, f"hitlab-{version}-windows")
        self.assertRegex(program, re.escape("ProductVersion".encode("utf-16-le")) + b"\0+" + re.escape(version.encode("utf-16-le")))
        # The largest size of the icon is this picture.
        self.assertTrue((ROOT / "assets/desktop/hitlab.png").read_bytes() in program)
        for setting in (b">UTF-8</activeCodePage>", b">true</longPathAware>", b">PerMonitorV2"):
            self.assertTrue(setting in program, setting)

    def test_has_fonts_samples_licences_and_the_manual(self):
        for name in ("fonts/Inter-Regular.otf", "fonts/wqy-microhei.ttc", "assets/scenes/playground.json", "docs/install.md",
                     "licences/hitlab.txt", "licences/assimp.txt", "licences/libsdl2.txt", "licences/fonts-inter.txt"):
            self.assertGreater((FOLDER / name).stat().st_size, 500, name)
        self.assertGreater(self.json("--frames", 1)["triangles"], 0)


class Console(CommandTest):
    def test_cmd_waits_for_a_command_and_learns_its_exit_code(self):
        self.write("run.bat", "@echo off\r\nhitlab info missing.obj 2>errors.txt\r\necho %errorlevel%\r\n"
                              "hitlab info\r\necho %errorlevel%\r\nhitlab --version >version.txt\r\necho %errorlevel%\r\n")
        done = subprocess.run(["wine", "cmd", "/c", "run.bat"], cwd=self.folder, capture_output=True, text=True,
                              env={**os.environ, "WINEPATH": "Z:" + str(FOLDER).replace("/", "\\")})
        self.assertEqual(done.stdout.split(), ["1", "2", "0"])
        self.assertIn("missing.obj: cannot open it", (self.folder / "errors.txt").read_text())
        self.assertRegex((self.folder / "version.txt").read_text(), r"^hitlab \d")

    def test_both_programs_print_into_a_console(self):
        self.write("模型.obj", "v 0 0 0\nf 1 2 3\n")
        for program in ("hitlab.com", "hitlab.exe"):
            # script gives it a terminal, of which Wine makes a console.
            shown = subprocess.run(["script", "--quiet", "--command", f"wine cmd /c start /b /wait {program} info 模型.obj", "/dev/null"],
                                   cwd=self.folder, stdin=subprocess.DEVNULL, capture_output=True, text=True,
                                   env={**os.environ, "WINEPATH": "Z:" + str(FOLDER).replace("/", "\\")}).stdout
            self.assertRegex(re.sub(r"\x1b\[[\d;?]*\w|\s", "", shown), r"hitlab:模型\.obj.*line2", program)

    def test_the_exe_serves_a_script_too(self):
        def run(*arguments):
            return subprocess.run([HITLAB, *arguments], capture_output=True, env={**os.environ, "HITLAB_PROGRAM": "hitlab.exe"})

        self.assertEqual(run("info", MODELS / "kettle.obj").stdout, subprocess.check_output([LINUX, "info", MODELS / "kettle.obj"]))
        self.assertEqual([run("info", "missing.obj").returncode, run("info").returncode], [1, 2])

    def test_a_pattern_is_expanded(self):
        self.write("箱 1.obj", (MODELS / "props/crate.obj").read_text())
        self.assertGreater(self.json("info", "*1.obj")["triangles"], 0)

    def test_a_folder_on_a_network_share(self):
        share = Path(os.environ["WINEPREFIX"]) / "dosdevices/unc/studio/art"
        share.parent.mkdir(parents=True, exist_ok=True)
        share.symlink_to(self.folder)
        self.addCleanup(share.unlink)
        self.write("道具/crate.obj", (MODELS / "props/crate.obj").read_text())
        command = ["fit", r"\\studio\art\道具", "--for", "contact", "--out-dir", r"\\studio\art\out"]
        self.assertEqual([self.json(*command)[count] for count in ("fitted", "unchanged")], [1, 1])
        self.assertTrue((self.folder / "out/crate.collider.json").exists())
        scene = self.scene({"model": "//studio/art/道具/crate.obj"})
        self.assertEqual(len(self.rows("cast", scene, "--rays", "-", stdin="0,5,0,0,-1,0")), 1)


class Files(CommandTest):
    def test_an_input_is_known_through_a_mapped_drive(self):
        drive = Path(os.environ["WINEPREFIX"]) / "dosdevices/m:"
        drive.symlink_to(self.folder)
        self.addCleanup(drive.unlink)
        text = (MODELS / "props/crate.obj").read_text()
        crate = self.write("crate.obj", text)
        done = subprocess.run([HITLAB, "fit", r"M:\crate.obj", "--kind", "box", "--to", "obj", "-o", f"Z:{crate}"], capture_output=True, text=True)
        self.assertIn("would replace one of the inputs", done.stderr)
        self.assertEqual(Path(crate).read_text(), text)


class SameHits(CommandTest):
    def test_hits_equal_those_of_linux_to_the_bit(self):
        draw = random.Random(1)

        def point(reach):
            return [draw.uniform(-reach, reach) for _ in range(3)]

        kinds = [("sphere", "sphere"), ("cube", "box"), ("capsule", "capsule"), (MODELS / "kettle.obj", "mesh"),
                 (MODELS / "knot.obj", "mesh"), (MODELS / "chair.obj", "hull"), (MODELS / "figure.glb", "mesh")]
        scene = self.scene(*({"name": str(i), "model": str(model), "collider": collider, "position": point(6),
                              "rotation": [*point(1), 1], "scale": [1 + x for x in point(0.5)]}
                             for i, (model, collider) in enumerate(kinds * 30)))
        rays = [",".join(map(repr, point(8) + point(1))) for _ in range(20_000)]
        for query in ([], ["--all", "--backfaces", "--from-inside"], ["--radius", "0.2"], ["--closest"],
                      ["--shape", "capsule", "--radius", "0.2", "--height", "1"], ["--shape", "box", "--size", "0.3,0.2,0.5"],
                      ["--shape", "box", "--size", "0.3,0.3,0.3", "--penetration"]):
            with self.subTest(query=query):
                command = ["cast", scene, "--rays", self.write("rays.csv", "\n".join(rays)), *query]
                ours, theirs = (subprocess.check_output([program, *command]).splitlines(True) for program in (HITLAB, LINUX))
                self.assertGreater(len(theirs), len(rays) / 20)
                self.assertEqual(len(ours), len(theirs))
                self.assertEqual([pair for pair in zip(ours, theirs) if pair[0] != pair[1]][:3], [])


if __name__ == "__main__":
    unittest.main()
