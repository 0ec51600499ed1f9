"""Runs a real Godot 4, which the variable GODOT names."""
import csv
import io
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from command import HITLAB, ROOT, CommandTest

GODOT = os.environ["GODOT"]
HERE = Path(__file__).resolve().parent
ENGINES = ("GodotPhysics3D", "Jolt Physics")
SAMPLE = ROOT / "assets/godot_project"
DATA = Path(os.environ.get("HITLAB_DATA", "missing"))

# Godot's settings and the caches of both programs stay out of the user's home.
HOME = tempfile.TemporaryDirectory(prefix="hitlab home ")
os.environ.update({f"XDG_{kind}_HOME": f"{HOME.name}/{kind}" for kind in ("CACHE", "CONFIG", "DATA")})
os.environ.pop("HITLAB", None)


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

    def import_options(self, model: str, importer: str = "scene", **options: object) -> None:
        """In the names, two underscores stand for a slash. Bytes are written as they are."""
        lines = (f"{name.replace('__', '/')}={value.decode() if isinstance(value, bytes) else json.dumps(value)}\n" for name, value in options.items())
        self.write(f"{model}.import", f'[remap]\nimporter="{importer}"\n[params]\n' + "".join(lines))

    def with_editor_script(self, name: str) -> list:
        """Runs a plug-in of this folder in the editor."""
        before = (self.folder / "project.godot").read_text()
        self.write("addons/test/test.gd", HERE / name)
        self.write("addons/test/plugin.cfg", '[plugin]\nname="test"\ndescription=""\nauthor=""\nversion="1"\nscript="test.gd"\n')
        others = '"res://addons/hitlab/plugin.cfg", ' if "addons/hitlab" in before else ""
        self.write("project.godot", f'{before}\n[editor_plugins]\nenabled=PackedStringArray({others}"res://addons/test/plugin.cfg")\n')
        said = self.run("--editor")
        self.write("project.godot", before)
        return said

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
        # Jolt's worker threads fall behind on a busy machine, and it then waits for them.
        return [line for line in self.log.splitlines() if re.search(r"ERROR|WARNING", line) and "Waiting for jobs" not in line]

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


class ProjectTest(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.project = Project(self.folder / "game")

    def assert_rays_agree(self, project: Project, count: int, *scenes: str) -> None:
        for engine in ENGINES:
            project.use(engine)
            for scene, (hits, wrong) in zip(scenes, project.compare_rays(count, *scenes)):
                self.assertGreater(hits, count / 5, (scene, engine))
                self.assertLessEqual(len(wrong), count / 1000, (scene, engine, wrong[:5]))

    def hits(self, scene: Path, *rays: str, options: tuple = ()) -> list[tuple[str, float]]:
        return [(hit["object"], round(float(hit["distance"]), 3))
                for hit in self.rows("cast", scene, "--rays", "-", *options, stdin="\n".join(rays))]

    def assert_wraps(self, nodes: list[dict], tolerance: float = 0.01) -> None:
        """Checks that the shapes of inspect.gd have the bounds of its meshes."""
        def bounds(kind: str) -> list[float]:
            found = [node for node in nodes if node["class"] == kind and "min" in node]
            return [pick(node[end][axis] for node in found) for pick, end in ((min, "min"), (max, "max")) for axis in range(3)]

        self.assert_close(bounds("CollisionShape3D"), bounds("MeshInstance3D"), tolerance)


def classes(nodes: list[dict], ending: str) -> list[str]:
    return [node["class"] for node in nodes if node["class"].endswith(ending)]


def retargeting() -> bytes:
    """Returns import options that map the sample figure's bones to Godot's humanoid, and turn its arms to a T-pose."""
    names = {"Hips": "hips", "Spine": "spine", "Chest": "chest", "Neck": "neck", "Head": "head"}
    for side in ("Left", "Right"):
        names |= {side + theirs: f"{ours}.{side[0]}" for theirs, ours in (("UpperArm", "upper_arm"), ("LowerArm", "forearm"), ("Hand", "hand"),
                                                                          ("UpperLeg", "thigh"), ("LowerLeg", "shin"), ("Foot", "foot"))}
    pairs = "".join(f',"bone_map/{theirs}":&"{ours}"' for theirs, ours in names.items())
    bone_map = f'Object(BoneMap,"profile":Object(SkeletonProfileHumanoid,"script":null){pairs},"script":null)'
    return f'{{"nodes": {{"PATH:Skeleton3D": {{\n"retarget/bone_map": {bone_map},\n"retarget/rest_fixer/fix_silhouette/enable": true}}}}}}'.encode()
