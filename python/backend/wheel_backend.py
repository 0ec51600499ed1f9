"""Makes the wheel and the source archive, for pip and build (PEP 517). CMake does the building."""
import base64
import hashlib
import os
import re
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import tomllib
import zipfile
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = ("CMakeLists.txt", "LICENSE", "README.md", "pyproject.toml", "assets/previews", "assets/unity", "cmake", "core",
           "docs/python.md", "python")


def version() -> str:
    return str(re.findall(r"project\(hitlab VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0])


def metadata() -> bytes:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    fields = [("Metadata-Version", "2.1"), ("Name", project["name"]), ("Version", version()),
              ("Summary", project["description"]), ("Requires-Python", project["requires-python"]),
              *(("Requires-Dist", name) for name in project["dependencies"]), ("Description-Content-Type", "text/markdown")]
    return "".join(f"{name}: {value}\n" for name, value in fields).encode() + b"\n" + (ROOT / "docs/python.md").read_bytes()


def build_package(folder: Path) -> Path:
    """Builds the native module. A folder that is already configured keeps its options, so nothing is rebuilt."""
    options = ["-DHITLAB_PYTHON=ON", f"-DPython_EXECUTABLE={sys.executable}"]
    if not (folder / "CMakeCache.txt").exists():
        options += ["-GNinja", "-DHITLAB_APP=OFF", "-DHITLAB_JOLT=OFF", "-DCMAKE_UNITY_BUILD=ON"]
    subprocess.run(["cmake", "-S", ROOT, "-B", folder, *options], check=True)
    subprocess.run(["cmake", "--build", folder, "--target", "hitlab_python", "--parallel", str(os.cpu_count() or 1)], check=True)
    return folder / "python" / "hitlab"


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def build_wheel(wheel_directory: str, config_settings: Mapping[str, str] | None = None,
                metadata_directory: str | None = None) -> str:
    """The setting `build-dir` names a build folder to use and keep."""
    sources = [path for path in (ROOT / "python/hitlab").iterdir() if path.is_file()]
    files = {f"hitlab/{path.name}": path.read_bytes() for path in sorted(sources)}
    native = "_core" + sysconfig.get_config_var("EXT_SUFFIX")
    with tempfile.TemporaryDirectory() as scratch:
        package = build_package(Path((config_settings or {}).get("build-dir", scratch)))
        files[f"hitlab/{native}"] = (package / native).read_bytes()

    python = f"cp{sys.version_info.major}{sys.version_info.minor}"
    tag = f"{python}-{python}{getattr(sys, 'abiflags', '')}-{re.sub('[-.]', '_', sysconfig.get_platform())}"
    info = f"hitlab-{version()}.dist-info"
    files[f"{info}/LICENSE"] = (ROOT / "LICENSE").read_bytes()
    files[f"{info}/METADATA"] = metadata()
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nGenerator: hitlab\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    files[f"{info}/RECORD"] = ("".join(record_line(*file) for file in files.items()) + f"{info}/RECORD,,\n").encode()
    name = f"hitlab-{version()}-{tag}.whl"
    with zipfile.ZipFile(Path(wheel_directory) / name, "w") as wheel:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = 0o100644 << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return name


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: Mapping[str, str] | None = None) -> str:
    """Lets pip read the dependencies without building."""
    info = Path(metadata_directory) / f"hitlab-{version()}.dist-info"
    info.mkdir()
    (info / "METADATA").write_bytes(metadata())
    return info.name


def build_sdist(sdist_directory: str, config_settings: Mapping[str, str] | None = None) -> str:
    top = f"hitlab-{version()}"
    with tarfile.open(Path(sdist_directory) / f"{top}.tar.gz", "w:gz") as archive, tempfile.TemporaryDirectory() as scratch:
        for source in SOURCES:
            archive.add(ROOT / source, f"{top}/{source}", filter=lambda entry: None if "__pycache__" in entry.name else entry)
        (Path(scratch) / "PKG-INFO").write_bytes(metadata())
        archive.add(Path(scratch) / "PKG-INFO", f"{top}/PKG-INFO")
    return f"{top}.tar.gz"
