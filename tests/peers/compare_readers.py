"""usage: compare_readers.py HITLAB FIGURES. Compares hitlab's bounds and areas with those that blender_import.py wrote."""
import collections
import json
import math
import subprocess
import sys
from pathlib import Path

TOLERANCE = 1e-4  # Relative to the diagonal, and to the area.
OUTCOMES = ("Same", "Differ", "Only hitlab reads", "Only Blender reads", "Both refuse")


def outcome(path, theirs):
    done = subprocess.run([sys.argv[1], "info", path], capture_output=True, text=True)
    assert done.returncode in (0, 1), f"hitlab ended with {done.returncode} on {path}"
    if done.returncode == 1:
        return ("Only Blender reads", done.stderr.strip()) if theirs else ("Both refuse", "")
    if not theirs:
        return "Only hitlab reads", ""
    ours = json.loads(done.stdout)
    off = max(abs(a - b) for end in ("min", "max") for a, b in zip(ours["bounds"][end], theirs[end]))
    error = max(off / math.dist(theirs["min"], theirs["max"]), abs(ours["area"] / theirs["area"] - 1))
    return ("Same", "") if error < TOLERANCE else ("Differ", f"{path}: by {error:.2g}")


counts = collections.defaultdict(collections.Counter)
for group, path, theirs in json.loads(Path(sys.argv[2]).read_text()):
    result, remark = outcome(path, theirs)
    counts[group][result] += 1
    if remark:
        print(remark, file=sys.stderr)
print("| Files | " + " | ".join(OUTCOMES) + " |\n|---|" + "--:|" * len(OUTCOMES))
for group, found in counts.items():
    print(f"| {group} | " + " | ".join(str(found[name]) for name in OUTCOMES) + " |")
