"""What scripts/pictures does in the window before each picture."""
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from driver import Window  # type: ignore[import]

ROOT = Path(__file__).resolve().parent.parent


def cast(window: Window) -> None:
    window.click("×", "RaycastAll", (0.3, 1.5, 2))
    window.drag((400, 470), (345, 480))


def select(window: Window) -> None:
    window.click("×", "Select", "chair", "Inspector")
    window.key("e")


def throw(window: Window) -> None:
    window.click("×", "Spread", "Throw 1,000", "Arcs")


def measure(window: Window) -> None:
    window.click("×", (-0.085, 0.075, 0.04), (0.075, 0.09, 0.02), "Plane sweep", "Compare with a plane sweep")


def fit(window: Window) -> None:
    window.click("×", "Compare", "Primitives")
    window.key("f")


def experiments(window: Window) -> None:
    window.click("Experiments", "wrapping", "Open its scene", "Run")


def draw_order(window: Window) -> None:
    window.click("×", "kettle")
    window.act("mousemove", *window.place("call 5"), "click", "--repeat", 12, 5)


PICTURES: list[tuple[str, Callable[[Window], None]]] = [
    ("playground", cast), ("playground", select), ("grenade", throw), ("measuring", measure), ("fitting", fit),
    ("playground", experiments), ("draw_order", draw_order)]


def main(names: list[str]) -> None:
    for scene, prepare in PICTURES:
        if names and prepare.__name__ not in names:
            continue
        path = ROOT / "docs" / "pictures" / f"{prepare.__name__}.png"
        path.parent.mkdir(exist_ok=True)
        with Window(ROOT / "assets" / "scenes" / f"{scene}.json", size=(1400, 820)) as window:
            prepare(window)
            window.hover((700, 8))
            window.screenshot(path)
        subprocess.run(["pngquant", "--force", "--strip", "--ext", ".png", path], check=True)


if __name__ == "__main__":
    main(sys.argv[1:])
