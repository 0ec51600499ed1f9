"""What tools/pictures does in the window before each picture."""
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from driver import HITLAB, Window  # type: ignore[import]

ROOT = Path(__file__).resolve().parent.parent
PROPS = ROOT / "assets" / "models" / "props"


def cast(window: Window) -> None:
    window.click("×", "RaycastAll", (0.3, 1.5, 2))
    window.drag((400, 470), (345, 480))


def select(window: Window) -> None:
    window.click("×", "Select", "chair", "Inspector")
    window.key("e")


def throw(window: Window) -> None:
    window.click("×", (0.7, 1.7, 2), "Spread", "Throw 1,000")


def measure(window: Window) -> None:
    window.click("×", (-0.085, 0.075, 0.04), (0.075, 0.09, 0.02), "Plane sweep", "Compare with a plane sweep")


def walk(window: Window) -> None:
    window.click("×", "Tint reach", "Check the level", (-1, 0, -3.5))


def sight(window: Window) -> None:
    window.click("×", "Sight", "False cover")


def landing(window: Window) -> None:
    window.click("×", "Throw", "Player", "Godot")
    window.set("Speed", 11)
    window.click((8, 0, -7.5), "From anywhere")


def robot(window: Window) -> None:
    window.click("×", "Fit all links", "base and palm")
    window.set("waist", 0)
    window.key("f")


def hitboxes(window: Window) -> None:
    window.click("×", "Fit##hitboxes", "Crouch", "Gaps")
    window.set("Time", 0.62)


def ragdoll(window: Window) -> None:
    window.click("×", "Fit##hitboxes", "Scores", "Joints", "Shoot", (0.1, 1.4, 0.05))
    x, y = window.find("viewport")
    window.drag((x, y - 250), (x + 40, y - 170))
    window.key("f")


def fit(window: Window) -> None:
    window.click("×", "Fit##run")


def by_hand(window: Window) -> None:
    window.click("×", "Fit##run", (0, 0.47, 0.1))
    window.type_into("Part name", "seat")


def views(window: Window) -> None:
    window.click("×", "Cast", "Cut", "Cut the roof off")


def gaps(window: Window) -> None:
    window.click("×", "Hull", "Gaps")


def review(window: Window) -> None:
    window.click("tile crate.obj", "Accept", "tile barrel.obj", "Capsule")


def experiments(window: Window) -> None:
    window.click("Experiments", "wrapping", "Open its scene", "Run")


def draw_order(window: Window) -> None:
    window.click("×", "kettle")
    window.act("mousemove", *window.place("call 5"), "click", "--repeat", 12, 5)


def godot(window: Window) -> None:
    window.click("Barrel", "Collider", "For contact")


PICTURES: list[tuple[str, Callable[[Window], None]]] = [
    ("playground", cast), ("playground", select), ("grenade", throw), ("measuring", measure), ("walking", walk),
    ("cover", sight), ("cover", landing),
    ("fitting", fit), ("robot", robot), ("hitboxes", hitboxes), ("hitboxes", ragdoll),
    ("fitting", by_hand), ("walking", views), ("fitting", gaps), ("props", review), ("playground", experiments), ("draw_order", draw_order)]


def picture_path(name: str) -> Path:
    return ROOT / "docs" / "pictures" / f"{name}.png"


def shrink(path: Path) -> None:
    subprocess.run(["pngquant", "--force", "--strip", "--ext", ".png", path], check=True)


def take(target: Path, prepare: Callable[[Window], None]) -> None:
    with Window(target, size=(1100, 660) if target.is_dir() else (1400, 820)) as window:
        prepare(window)
        window.hover((700, 8))
        window.screenshot(picture_path(prepare.__name__))
    shrink(picture_path(prepare.__name__))


def take_sheet(scratch: Path) -> None:
    """The picture that the batch command writes for the sample props."""
    subprocess.run([HITLAB, "fit", PROPS, "--for", "contact", "--out-dir", scratch / "colliders"], check=True)
    shutil.copy(scratch / "colliders" / "sheet.png", picture_path("sheet"))
    shrink(picture_path("sheet"))


# The README's three: what is cut from each picture, as width x height + left + top.
GLANCES = {"cast": "560x392+320+300", "sheet": "711x494+0+0", "hitboxes": "676x473+330+92"}


def take_glance(name: str) -> None:
    glance = picture_path(f"glance_{name}")
    subprocess.run(["convert", picture_path(name), "-crop", GLANCES[name], "-resize", "600x420!", glance], check=True)
    shrink(glance)


def main(names: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        # A review stores its choices beside the models, so it gets a copy of them.
        shutil.copytree(PROPS, scratch / "props", ignore=shutil.ignore_patterns(".hitlab"))
        for scene, prepare in PICTURES:
            if not names or prepare.__name__ in names:
                take(scratch / scene if scene == "props" else ROOT / "assets" / "scenes" / f"{scene}.json", prepare)
        if not names or "godot" in names:
            take(ROOT / "assets" / "godot_project" / "yard.tscn", godot)
        if not names or "sheet" in names:
            take_sheet(scratch)
    for name in GLANCES:
        if not names or name in names:
            take_glance(name)


if __name__ == "__main__":
    main(sys.argv[1:])
