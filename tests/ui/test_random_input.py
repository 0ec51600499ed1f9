"""Works the window at random. scripts/test stress runs it with 5,000 events, under AddressSanitizer."""
import json
import math
import os
import random
import shutil
import subprocess
import tempfile
import time
import unittest
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from driver import HITLAB, ROOT, Window

# Those that end the run, or take minutes under a sanitizer with no way to cancel. Spawning is an errand, with a count.
AVOIDED = {"Quit", "Spawn", "Spawn##crowd", "Samples", "Open its scene", "Medium", "High", "Cost of each pixel's ray"}
KEYS = [*"werfgnthpqk", "period", "space", "Escape", "Escape", "Return", "ctrl+d", "ctrl+d", "Delete", "Delete", "ctrl+z", "ctrl+y", "ctrl+a"]
VIEW_KEYS = ["KP_Home", "KP_End", "ctrl+KP_Next", "KP_Begin", "alt+r", "alt+z", "alt+g", "slash", "Home"]
CUTS = ["Cut the roof off", "Section across X", "Section facing the view", "Keep the other side", "No cut"]
WAYS_TO_ADD = ["Wrap piece", "Wrap node", "Draw", "Paint"]
PART_BUTTONS = ["Sphere##type", "Capsule##type", "Cylinder##type", "Hull##type", "Tighten", "Split##part", "Straighten", "Mirror", "Copy##part",
                "Lock", "Merge", "One mesh", "Delete##part", "X##mirror", "Off##mirror", "Fit the rest"]
DIALOG_KEYS = ["F1", "shift+F1", "ctrl+o", "ctrl+i", "ctrl+shift+s", "F12", "ctrl+shift+o", "ctrl+n", "ctrl+s"]
DIALOG_ANSWERS = {"Close", "Save##leave", "Discard", "Cancel##leave", "Replace", "Save as…##conflict", "Cancel##conflict"}
TOOLTIP_SECONDS = 0.45
MOST_OBJECTS = 200
LONGEST_JOB_SECONDS = 20
PROPS = ("wedge.obj", "step.obj")


def wedge(size: float) -> str:
    return f"v 0 0 0\nv {size} 0 0\nv 0 {size} 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"


def write_project(folder: Path) -> Path:
    """The playground, with copies of its models, two more that change on disk, and a character."""
    scene = json.loads((ROOT / "assets/scenes/playground.json").read_text())
    (folder / "props").mkdir()
    shutil.copy(ROOT / "assets/models/samples.mtl", folder)
    for each in scene["objects"]:
        if "/" in each.get("model", ""):
            each["model"] = Path(shutil.copy(ROOT / "assets/scenes" / each["model"], folder)).name
    for place, name in enumerate(PROPS):
        (folder / "props" / name).write_text(wedge(1))
        scene["objects"].insert(0, {"model": f"props/{name}", "position": [2 * place - 1, 0, 4]})
    shutil.copy(ROOT / "assets/models/figure.glb", folder)
    scene["objects"].insert(0, {"model": "figure.glb", "position": [0, 0, 5.5], "animation": {"clip": "Crouch", "start": 1}})
    scene["version"] = 2
    shutil.copy(ROOT / "tests/core/io/file_cases/gltf_instancing.glb", folder / "nodes.glb")
    (folder / "scene.json").write_text(json.dumps(scene))
    return folder / "scene.json"


class Monkey:
    """Random input, mixed with errands that it would seldom stumble through. It knows no tool by its name."""

    def __init__(self, window: Window, seed: int) -> None:
        self.window = window
        self.rng = random.Random(seed)
        self.seen: Counter[str] = Counter()
        self.errands: list[Callable[[], None]] = []
        self.busy_since = time.monotonic()
        # What each scene was when it was opened, by the document's generation. None if it had a placeholder, which a
        # reload replaces without an edit.
        self.first_scenes: dict[int, int | None] = {}
        self.scenes: set[int] = set()
        self.observe()

    def names(self) -> set[str]:
        return {control["name"] for control in self.window.state["controls"]}

    def dialog_controls(self) -> list[str]:
        return sorted(self.names() & (DIALOG_ANSWERS | {"Cancel##file"}))

    def observe(self) -> None:
        state = self.window.state
        self.scenes.add(state["scene"])
        if state["step"] == 0:
            has_placeholder = any("a placeholder stands in" in notice for notice in state["notices"])
            self.first_scenes.setdefault(state["generation"], None if has_placeholder else state["scene"])
        self.seen.update(f"job {job.split()[0]}" for job in state["jobs"])
        self.seen.update(f"notice {notice.split()[0]}" for notice in state["notices"])
        if not state["jobs"]:
            self.busy_since = time.monotonic()

    def act(self, *arguments: object) -> None:
        self.window.act(*arguments, rest=False)
        self.observe()

    def click(self, name: str) -> bool:
        """False if there is no such control, or if a dialog has come up over it."""
        if name not in self.names() or (self.dialog_controls() and name not in self.dialog_controls()):
            return False
        self.act("mousemove", *self.window.place(name), "click", 1)
        return True

    def choose(self, tool: str) -> None:
        """A tool that does not apply to the scene has only its key."""
        if not self.click(tool):
            self.act("key", self.window.state["tools"].index(tool) + 1)

    def stroke(self, reach: int) -> None:
        """Clicks or drags near the middle of the viewport."""
        if "viewport" in self.names() and not self.dialog_controls():
            x, y = self.window.place("viewport")
            for press in ("mousedown", "mouseup"):
                self.act("mousemove", x + self.rng.randint(-reach, reach), y + self.rng.randint(-reach, reach))
                self.act(press, 1)

    def somewhere(self) -> tuple[int, int]:
        controls = [control["at"] for control in self.window.state["controls"] if control["name"] not in AVOIDED]
        shunned = [control["at"] for control in self.window.state["controls"] if control["name"] in AVOIDED]
        while True:
            on_control = controls and self.rng.random() < 0.6
            x, y = self.rng.choice(controls) if on_control else (self.rng.uniform(120, 475), self.rng.uniform(35, 215))
            if on_control or all(abs(y - row) > 8 or abs(x - column) > 80 for column, row in shunned):
                return max(0, int(x)), max(0, int(y))

    def step(self) -> None:
        if self.dialog_controls():
            self.answer_dialog()
        elif self.window.state["objects"] > MOST_OBJECTS and self.window.state["undo"]:
            self.calm_down()
            self.act("key", "ctrl+z")
        elif time.monotonic() > self.busy_since + LONGEST_JOB_SECONDS and self.click("Cancel"):
            self.busy_since = time.monotonic()
        elif self.rng.random() < 0.12:
            self.run_errand()
        else:
            self.random_event()

    def random_event(self) -> None:
        kind, (x, y) = self.rng.random(), self.somewhere()
        if kind < 0.55:
            self.act("mousemove", x, y, "click", self.rng.choice([1] * 12 + [3, 4, 5]))
        elif kind < 0.8:
            button, angle, reach = self.rng.choice([1, 1, 1, 2, 3]), self.rng.uniform(0, math.tau), self.rng.uniform(3, 40)
            self.act("mousemove", x, y, "mousedown", button)
            self.act("mousemove", max(0, int(x + reach * math.cos(angle))), max(0, int(y + reach * math.sin(angle))), "mouseup", button)
        else:
            self.act("key", self.rng.choice(KEYS + VIEW_KEYS))

    def answer_dialog(self) -> None:
        answers = self.dialog_controls()
        self.seen[f"dialog {answers[0]}"] += 1
        if self.rng.random() < 0.25:
            self.act("key", "Escape")
        elif "Cancel##file" not in answers:
            self.click(self.rng.choice(answers))
        else:
            # Only typed paths, since clicks could wander out of the scratch folder and save there.
            readable = ["scene.json", "scene.json", "nodes.glb", "props/wedge.obj", "props", "hits.csv", "absent.obj"]
            name = self.rng.choice(["scene.json", "out", "props/wedge.obj"] if "Save##file" in self.names() else readable)
            for _ in range(2):
                if "Cancel##file" in self.names():
                    self.act("type", "--delay", 0, "--", self.window.folder / name)
                    self.act("key", "Return")
            if "Cancel##file" in self.names():
                self.act("key", "Escape")

    def calm_down(self) -> None:
        """Closes dialogs and menus, leaves any text field, and comes back from a tool's own page."""
        self.act("key", "Escape")
        while self.dialog_controls():
            self.act("key", "Escape")
        self.act("mousemove", 320, 3, "click", 1)
        for tool in self.window.state["tools"]:
            if "viewport" not in self.names():
                self.choose(tool)

    def run_errand(self) -> None:
        """Each has its turn before any has a second."""
        if not self.errands:
            self.errands = [self.rest_on_a_control, self.open_dialog_under_a_tooltip, self.spawn, self.compare, self.change_a_model,
                            self.save_over_a_changed_file, self.undo_everything, self.use_every_tool, self.look_inside,
                            self.edit_parts, self.search]
            self.rng.shuffle(self.errands)
        self.calm_down()
        self.errands.pop()()

    def rest_on_a_control(self) -> None:
        for _ in range(3):
            self.act("mousemove", *self.somewhere(), "sleep", TOOLTIP_SECONDS + 0.1)

    def open_dialog_under_a_tooltip(self) -> None:
        """A tooltip that appears in the frame that opens a dialog can abort ImGui."""
        with_tips = [name for name in ("Play", *self.window.state["tools"]) if name in self.names()]
        rest = TOOLTIP_SECONDS + self.rng.uniform(-0.05, 0.01)
        self.act("mousemove", *self.window.place(self.rng.choice(with_tips)), "sleep", rest, "key", self.rng.choice(DIALOG_KEYS))

    def use_every_tool(self) -> None:
        for tool in self.window.state["tools"]:
            self.calm_down()
            self.choose(tool)
            for _ in range(2):
                if not self.dialog_controls() and "viewport" in self.names():
                    x, y = self.window.place("viewport")
                    self.seen[f"tool {self.window.state['tool']}"] += 1
                    self.act("mousemove", x + self.rng.randint(-80, 80), y + self.rng.randint(-30, 50), "click", 1)
        self.click(self.rng.choice(self.window.state["tools"]))

    def look_inside(self) -> None:
        for cut in [self.rng.choice(CUTS[1:3]), *self.rng.sample(CUTS, 2)]:
            self.calm_down()
            if self.click("Cut") and self.click(cut) and self.click("Cut at"):
                self.seen["cut"] += 1
            self.act("key", self.rng.choice(VIEW_KEYS))
            self.stroke(self.rng.choice([0, 40]))
        self.calm_down()
        self.click("Cut")
        self.click("No cut")

    def edit_parts(self) -> None:
        self.click("Hierarchy")
        self.click("Select")
        if not self.click(Path(self.rng.choice(PROPS)).stem):
            self.stroke(0)
        self.act("key", "slash")
        self.choose("Fit")
        if self.click("Draw") and "viewport" in self.names():
            x, y = self.window.place("viewport")
            for press, side in (("mousedown", -1), ("mouseup", 1)):
                self.act("mousemove", x + 60 * side, y - 60 * side)
                self.act(press, 1)
            self.seen[f"edit {self.window.state['undo']}"] += 1
            self.click("Draw")
        for way in self.rng.sample(WAYS_TO_ADD, len(WAYS_TO_ADD)):
            if self.click(way):
                self.stroke(0 if way.startswith("Wrap") else 25)
                self.seen[f"edit {self.window.state['undo']}"] += 1
                self.click(way)
            for button in self.rng.sample(PART_BUTTONS, 3):
                self.click(button)
                self.stroke(self.rng.choice([0, 0, 25]))
                self.seen[f"edit {self.window.state['undo']}"] += 1
        self.calm_down()
        self.act("key", "slash")

    def search(self) -> None:
        """Nothing that these words find is among the avoided controls."""
        self.act("key", "F3")
        self.act("type", "--", self.rng.choice(["top view", "girth", "wrap", "x-ray", "hull", "isolate", "%s ##"]))
        self.act("key", self.rng.choice(["Return", "Return", "Escape"]))

    def spawn(self) -> None:
        if self.click("Spawner") and "Count" in self.names():
            self.act("mousemove", *self.window.place("Count"))
            self.act("keydown", "ctrl")
            self.act("click", 1)
            self.act("keyup", "ctrl")
            self.act("type", "--", self.rng.randint(1, 40))
            self.act("key", "Return")
            for prefab in (None, "cube"):
                if (prefab is None or self.click(prefab)) and self.click("Spawn") and self.window.state["undo"] == "Spawn":
                    self.seen["spawn"] += 1
                    break
        self.click("Hierarchy")

    def compare(self) -> None:
        self.click("Hierarchy")
        if not any(self.click(Path(name).stem) for name in PROPS):
            self.act("key", "ctrl+a")
        for tool in self.window.state["tools"]:
            self.click(tool)
            if self.click("Compare"):
                return

    def change_a_model(self) -> None:
        path, kind = self.window.folder / "props" / self.rng.choice(PROPS), self.rng.random()
        if kind < 0.1:
            path.unlink(missing_ok=True)
        else:
            text = wedge(self.rng.choice([0.01, 0.5, 1, 3]))
            path.write_text(text if kind > 0.3 else text[:self.rng.randrange(len(text))])

    def save_over_a_changed_file(self) -> None:
        with (self.window.folder / "scene.json").open("a") as file:
            file.write("\n")
        self.act("key", "ctrl+s")

    def finish_jobs(self) -> None:
        while self.window.state["jobs"]:
            self.calm_down()
            if not self.click("Cancel"):
                self.act("sleep", 0.1)

    def undo_everything(self) -> None:
        self.finish_jobs()
        self.calm_down()
        while self.window.state["undo"] and not self.dialog_controls():
            before = self.window.state["step"]
            self.act("key", "ctrl+z")
            assert self.window.state["step"] != before, self.window.state["texts"]
        state = self.window.state
        assert state["undo"] or self.first_scenes[state["generation"]] in (None, state["scene"]), "undo did not restore the scene"


class RandomInput(unittest.TestCase):
    def test_the_window_survives_and_what_it_saves_opens(self) -> None:
        events = int(os.environ.get("HITLAB_EVENTS", 50))
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            # The default layout in a quarter of the pixels, which a software renderer draws that much faster.
            with Window(write_project(folder), size=(640, 360), scale=0.5, folder=folder) as window:
                monkey = Monkey(window, int(os.environ.get("HITLAB_SEED", 1)))
                self.run_each_errand(monkey)
                for _ in range(events):
                    monkey.step()
                print(dict(sorted(monkey.seen.items())))
                self.assertGreater(len(monkey.scenes), 3)
                self.save_and_quit(monkey)
            for prop in PROPS:
                (folder / "props" / prop).write_text(wedge(1))
            opened = subprocess.run([HITLAB, "cast", folder / "last.json", "--rays", "-"], input="", capture_output=True, text=True)
            self.assertEqual(opened.returncode, 0, opened.stderr)

    def run_each_errand(self, monkey: Monkey) -> None:
        """On the fresh scene each must get through, so that none can quietly stop reaching its goal."""
        window = monkey.window
        monkey.use_every_tool()
        self.assertEqual([tool for tool in window.state["tools"] if not monkey.seen[f"tool {tool}"]], [])
        monkey.edit_parts()
        self.assertTrue(monkey.seen["edit Add part"])
        monkey.undo_everything()
        monkey.spawn()
        self.assertTrue(monkey.seen["spawn"])
        monkey.compare()
        self.assertTrue(monkey.seen["job Comparing"])
        (window.folder / "props" / PROPS[0]).write_text(wedge(2))
        window.until(lambda: f"Reloaded {PROPS[0]}" in window.state["notices"])
        monkey.save_over_a_changed_file()
        window.until(lambda: "Replace" in monkey.names())
        monkey.calm_down()
        monkey.undo_everything()
        monkey.look_inside()
        self.assertTrue(monkey.seen["cut"])
        monkey.search()

    def save_and_quit(self, monkey: Monkey) -> None:
        window = monkey.window
        monkey.finish_jobs()
        monkey.calm_down()
        monkey.act("key", "ctrl+shift+s")
        monkey.act("type", "--", window.folder / "last.json")
        monkey.act("key", "Return")
        window.until(lambda: "Saved last.json" in window.state["notices"])
        monkey.undo_everything()
        window.xdotool("key", "ctrl+q")
        deadline = time.monotonic() + 300
        while window.process.poll() is None and time.monotonic() < deadline:
            window.state = json.loads(window.map.read_text())
            if "Discard" in monkey.names():
                window.xdotool("mousemove", *window.place("Discard"), "click", 1)
            time.sleep(0.2)
        self.assertEqual(window.process.poll(), 0)


if __name__ == "__main__":
    unittest.main()
