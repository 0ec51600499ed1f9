"""Runs the real window under Xvfb, and works it with xdotool as a user would."""
import csv
import json
import math
import os
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HITLAB = os.environ.get("HITLAB", str(ROOT / "build" / "hitlab"))
HITLAB_ASSETS = ROOT / "assets"


class Window:
    """The window says where its controls are, and what it shows, in the file named by HITLAB_UI_MAP."""

    def __init__(self, *arguments, size=(1280, 720), scale=1, folder=None, desktop=None):
        """With `desktop`, a dictionary of environment variables, `size` is the screen's alone, and the window chooses its own."""
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = Path(folder or self.scratch.name)
        self.map = Path(self.scratch.name) / "map.json"
        self.log = self.folder / "hits.csv"
        self.server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", f"{size[0]}x{size[1]}x24"],
                                       stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.environment = {**os.environ, "DISPLAY": ":" + self.server.stdout.readline().strip(), "SDL_VIDEODRIVER": "x11",
                            "HITLAB_UI_MAP": str(self.map), "XDG_CONFIG_HOME": str(self.folder / "config"), **(desktop or {})}
        options = ["--hit-log", str(self.log)] + ([] if desktop else ["--size", f"{size[0]}x{size[1]}", "--scale", str(scale)])
        self.process = subprocess.Popen([HITLAB, *map(str, arguments), *options], env=self.environment, cwd=self.folder)
        self.state = {}
        try:
            self.until(lambda: self.state.get("at_rest"))
            self.xdotool("search", "--name", "hitlab$", "windowfocus")
        except BaseException:
            self.close()
            raise

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        for process in (self.process, self.server):
            process.terminate()
            process.wait()
        self.server.stdout.close()
        self.scratch.cleanup()

    def until(self, condition, seconds=300):
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            if self.map.exists():
                self.state = json.loads(self.map.read_text())
            if condition():
                return
            assert self.process.poll() is None, f"the window ended with code {self.process.returncode}"
            time.sleep(0.02)
        raise TimeoutError(f"the window never got there; it shows {self.state.get('texts')}")

    def xdotool(self, *arguments):
        subprocess.run(["xdotool", *map(str, arguments)], env=self.environment, check=True)

    def act(self, *arguments, rest=True):
        """Sends input, and waits until the window has dealt with all of it, background work included."""
        self.xdotool(*arguments)
        # Events arrive in order, so once the window has seen this key, it has seen all before.
        marks = self.state["marks"]
        self.xdotool("key", "Pause")
        self.until(lambda: self.state["marks"] > marks and (self.state["at_rest"] or not rest))

    def find(self, name):
        places = [control["at"] for control in self.state["controls"] if control["name"] == name]
        assert places, f"no control {name!r} among {[control['name'] for control in self.state['controls']]}"
        return places[-1]

    def pixel(self, point):
        """Returns the screen position of a world point."""
        def minus(a, b):
            return [x - y for x, y in zip(a, b)]

        def dot(a, b):
            return sum(x * y for x, y in zip(a, b))

        back = minus(self.state["eye"], self.state["target"])
        back = [x / math.hypot(*back) for x in back]
        right = [x / math.hypot(back[0], back[2]) for x in (back[2], 0, -back[0])] if back[0] or back[2] else [1, 0, 0]
        up = [back[1] * right[2], back[2] * right[0] - back[0] * right[2], -back[1] * right[0]]
        offset = minus(point, self.state["eye"])
        depth = math.dist(self.state["eye"], self.state["target"]) if self.state["orthographic"] else -dot(offset, back)
        zoom = self.state["viewport"][1] / 2 / math.tan(math.radians(30)) / depth
        x, y = self.find("viewport")
        return x + dot(offset, right) * zoom, y - dot(offset, up) * zoom

    def place(self, where):
        """A place is a control's name, a pixel or a world point."""
        x, y = self.find(where) if isinstance(where, str) else where if len(where) == 2 else self.pixel(where)
        return int(x), int(y)

    def hover(self, where):
        self.act("mousemove", *self.place(where))

    def click(self, *places, button=1):
        for where in places:
            self.act("mousemove", *self.place(where), "click", button)

    def drag(self, start, end, button=1):
        (x0, y0), (x1, y1) = self.place(start), self.place(end)
        self.act("mousemove", x0, y0, "mousedown", button)
        for step in (0.1, 0.5, 1):
            self.act("mousemove", round(x0 + (x1 - x0) * step), round(y0 + (y1 - y0) * step))
        self.act("mouseup", button)

    def key(self, *keys):
        for key in keys:
            self.act("key", key)

    def enter(self, text):
        self.act("type", "--", text)
        self.key("Return")

    def set(self, name, value):
        self.act("mousemove", *self.place(name), "keydown", "ctrl", "click", 1, "keyup", "ctrl")
        self.enter(str(value))

    def type_into(self, name, text):
        """Replaces what a text field holds."""
        self.click(name)
        # A slow frame would see Ctrl go down and up at once, and then no Ctrl.
        self.act("keydown", "ctrl")
        self.key("a")
        self.act("keyup", "ctrl")
        self.enter(text)

    def shown(self, label):
        """Returns the text that follows a label."""
        return self.state["texts"][self.state["texts"].index(label) + 1]

    def labels(self):
        """Returns the texts of the labels in the viewport."""
        return [label["text"] for label in self.state["labels"]]

    def hits(self):
        with self.log.open() as file:
            return list(csv.DictReader(file))

    def screenshot(self, path):
        time.sleep(0.8)
        subprocess.run(["import", "-window", "root", str(path)], env=self.environment, check=True)
