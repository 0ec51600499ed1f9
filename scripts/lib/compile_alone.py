"""Writes BUILD/alone/build.ninja, which compiles each source file and header alone, for errors only.

usage: compile_alone.py BUILD FILE...

A unity build hides a missing include whenever an earlier file has it. Here the most common standard and third-party
headers are precompiled, and one of ours if the file includes it anyway, which makes the check several times as fast.
BUILD must hold compile_commands.json.
"""
import functools
import json
import re
import shlex
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMMON = ["algorithm", "filesystem", "functional", "map", "memory", "mutex", "optional", "span", "string", "unordered_map",
          "variant", "vector", "fmt/core.h", "glm/glm.hpp", "glm/gtc/quaternion.hpp", "tl/expected.hpp"]
# A file gets the first of these that it includes.
SHARED = ["python/native/bridge.hpp", "app/shell/panels.hpp", "app/document/editor.hpp", "tests/support/support.hpp",
          "app/tools/tool.hpp", "app/document/document.hpp", "core/scene/scene.hpp", "core/fit/contact/task.hpp",
          "core/io/engines/export_scene.hpp", "core/query/query.hpp", "core/collider/collider.hpp", "core/asset/tree.hpp",
          "core/mesh/mesh.hpp", "core/base/math.hpp"]
PRECOMPILED = {"common": COMMON, **{Path(header).stem: [*COMMON, header] for header in SHARED}}
RULES = """
rule precompile
  command = clang++-22 $flags -MD -MF $out.d -fpch-instantiate-templates -x c++-header $in -o $out
  depfile = $out.d
  deps = gcc
rule check
  command = clang++-22 $flags -MD -MF $out.d -MT $out -include-pch $pch -fsyntax-only -x c++ $in && touch $out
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


@functools.cache
def includes_of(file: Path) -> frozenset[Path]:
    """Returns the file, and those of our headers that it includes at any depth."""
    headers = {ROOT / name for name in re.findall(r'^#include "(.+\.hpp)"', file.read_text(), re.M)}
    return frozenset([file]).union(*(includes_of(header) for header in headers if header.exists()))


def own_header(source: Path) -> Path | None:
    """Returns the header of the same name, if the source file includes that first."""
    found = re.search(r'^#include ["<](.+)[">]', source.read_text(), re.M)
    return ROOT / found[1] if found and ROOT / found[1] == source.with_suffix(".hpp") else None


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
    # A header that its source file includes first is checked with that file, so nothing else may come before it.
    covered = {own_header(file) for file in files}
    for file in files:
        if file not in covered:
            relative = file.relative_to(ROOT)
            included = includes_of(own_header(file) or file) - {file}
            pch = next((Path(header).stem for header in SHARED if ROOT / header in included), "common") + ".pch"
            lines.append(f"build {escaped(relative)}.checked: check {escaped(file)} | {pch}\n  pch = {pch}")
    (folder / "build.ninja").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(name).resolve() for name in sys.argv[2:]])
