"""Runs a real Godot 4, which the variable GODOT names."""
import csv
import io
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from command import HITLAB

GODOT = os.environ["GODOT"]
HERE = Path(__file__).resolve().parent
ENGINES = ("GodotPhysics3D", "Jolt Physics")


class Project:
    def __init__(self, folder: Path, copy_of: Path | None = None) -> None:
        self.folder = folder
        self.log = ""
        if copy_of:
            shutil.copytree(copy_of, folder, copy_function=shutil.copyfile, ignore=shutil.ignore_patterns(".godot"))
            for below in [folder, *folder.rglob("*/")]:
                below.chmod(below.stat().st_mode | 0o200)
        elif not (folder / "project.godot").exists():
            self.write("project.godot", "config_version=5\n")

    def write(self, name: str, content: str | bytes | Path) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.read_bytes() if isinstance(content, Path) else content.encode() if isinstance(content, str) else content)
        return path

    def use(self, engine: str) -> None:
        settings = re.sub(r"3d/physics_engine=.*\n", "", (self.folder / "project.godot").read_text())
        self.write("project.godot", f'{settings}\n[physics]\n3d/physics_engine="{engine}"\n')

    def run(self, *arguments: str | Path, environment: dict[str, str] | None = None) -> list:
        """Returns what the lines that start with "said" hold."""
        done = subprocess.run([GODOT, "--headless", "--path", self.folder, *arguments], text=True, timeout=300, env=environment,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=True)
        self.log = done.stdout
        return [json.loads(line[5:]) for line in self.log.splitlines() if line.startswith("said ")]

    def run_script(self, name: str, *arguments: str) -> list:
        return self.run("--fixed-fps", "60", "--quit-after", "3000", "--script", HERE / name, "--", *arguments)

    def complaints(self) -> list[str]:
        return [line for line in self.log.splitlines() if re.search(r"ERROR|WARNING", line)]

    def files(self) -> dict[Path, bytes]:
        """Returns all that is outside Godot's cache."""
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file() and ".godot" not in path.parts}

    def compare_rays(self, count: int, *scenes: str) -> list[tuple[int, list[str]]]:
        """Returns for each scene how many of Godot's rays hit, and those whose hit hitlab has 1 mm off or on another node."""
        results = []
        for scene, rows in zip(scenes, self.run_script("cast_rays.gd", str(count), *scenes), strict=True):
            rays = "ax,ay,az,bx,by,bz\n" + "".join(",".join(map(repr, row[:6])) + "\n" for row in rows)
            output = subprocess.run([HITLAB, "cast", self.folder / scene, "--rays", "-", "--all"], input=rays, text=True, stdout=subprocess.PIPE, check=True)
            ours: dict[int, list[tuple[float, str]]] = {}
            for hit in csv.DictReader(io.StringIO(output.stdout)):
                ours.setdefault(int(hit["ray"]), []).append((float(hit["distance"]), hit["object"]))
            wrong = []
            for index, row in enumerate(rows):
                hits = ours.get(index, [])
                # Where two nodes touch, either may be reported.
                same = [name for distance, name in hits if row[6:] and max(abs(hits[0][0] - row[6]), abs(distance - row[6])) <= 1e-3]
                if row[7] not in same if row[6:] else hits:
                    wrong.append(f"{row}: hitlab has {hits[:1]}")
            results.append((sum(len(row) > 6 for row in rows), wrong))
        return results
