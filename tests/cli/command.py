"""Runs hitlab as a script would, in a scratch folder and without a display."""
import csv
import io
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HITLAB = os.environ.get("HITLAB", str(ROOT / "build" / "hitlab"))
ON_WINDOWS = "HITLAB_FOLDER" in os.environ
MODELS = ROOT / "assets" / "models"
FIXTURES = ROOT / "tests" / "fixtures"


class CommandTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="hitlab 测试 ")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        return path

    def scene(self, *objects, **fields):
        return self.write("scene.json", {"format": "hitlab-scene", "version": 1, "objects": objects, **fields})

    def run_hitlab(self, *arguments, code=0, stdin=""):
        environment = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR")}
        done = subprocess.run([HITLAB, *map(str, arguments)], input=stdin, capture_output=True, text=True,
                              cwd=self.folder, env=environment, timeout=300)
        self.assertEqual(done.returncode, code, done.stderr)
        return done

    def json(self, *arguments, **options):
        return json.loads(self.run_hitlab(*arguments, **options).stdout)

    def rows(self, *arguments, **options):
        return list(csv.DictReader(io.StringIO(self.run_hitlab(*arguments, **options).stdout)))

    def refuses(self, code, words, *arguments, **options):
        self.assertIn(words, self.run_hitlab(*arguments, code=code, **options).stderr)

    def assert_close(self, actual, expected, tolerance=1e-9):
        self.assertEqual(len(actual), len(expected))
        for a, b in zip(actual, expected):
            self.assertAlmostEqual(float(a), b, delta=tolerance, msg=f"{actual} is not {expected}")
