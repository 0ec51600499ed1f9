"""Writes BUILD/alone/build.ninja, which compiles each source file and header alone, for errors only.

usage: compile_alone.py BUILD FILE...

A unity build hides a missing include whenever an earlier file has it. Here only the most common standard and third-party
headers are precompiled, which makes the check several times as fast. BUILD must hold compile_commands.json.
"""
import json
import re
import shlex
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMMON = ["algorithm", "filesystem", "functional", "map", "memory", "mutex", "optional", "span", "string", "unordered_map",
          "variant", "vector", "fmt/core.h", "glm/glm.hpp", "glm/gtc/quaternion.hpp", "tl/expected.hpp"]
PRECOMPILED = {"common": COMMON, "tests": [*COMMON, "gtest/gtest.h"]}
RULES = """
rule precompile
  command = clang++-16 $flags -MD -MF $out.d -fpch-instantiate-templates -x c++-header $in -o $out
  depfile = $out.d
  deps = gcc
rule check
  command = clang++-16 $flags -MD -MF $out.d -MT $out -include-pch $pch -fsyntax-only -x c++ $in && touch $out
  description = Compiling $in alone
  depfile = $out.d
  deps = gcc
"""


def shared_flags(build: Path) -> list[str]:
    """Returns the include paths and definitions of all targets together."""
    flags: dict[str, None] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
        flags |= dict.fromkeys(word for word in words if word.startswith(("-I", "-isystem", "-D")) and word != "-DNDEBUG")
    return ["-std=c++20", "-w", "-DHWY_COMPILE_ONLY_STATIC", *flags]


def first_include(source: Path) -> Path | None:
    found = re.search(r'^#include ["<](.+)[">]', source.read_text(), re.M)
    return ROOT / found[1] if found else None


def escaped(path: Path) -> str:
    return re.sub(r"([$ :])", r"$\1", str(path))


def main(build: Path, files: list[Path]) -> None:
    folder = build / "alone"
    folder.mkdir(exist_ok=True)
    lines = ["flags = " + shlex.join(shared_flags(build)).replace("$", "$$"), RULES]
    for name, headers in PRECOMPILED.items():
        path, text = folder / f"{name}.hpp", "".join(f"#include <{header}>\n" for header in headers)
        if not path.exists() or path.read_text() != text:
            path.write_text(text)
        lines.append(f"build {name}.pch: precompile {name}.hpp")

    # scripts/lint compiles the files for Windows with MinGW.
    files = [file for file in files if not file.name.endswith("_windows.cpp")]
    # A header that some source file includes first is checked with that file.
    covered = {first_include(file) for file in files if file.suffix == ".cpp"}
    for file in files:
        if file not in covered:
            relative = file.relative_to(ROOT)
            pch = "tests.pch" if relative.parts[0] == "tests" else "common.pch"
            lines.append(f"build {escaped(relative)}.checked: check {escaped(file)} | {pch}\n  pch = {pch}")
    (folder / "build.ninja").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(name).resolve() for name in sys.argv[2:]])
