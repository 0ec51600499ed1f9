"""Fits a collider for contact to every model in a folder, on a Dask cluster.

usage: python3 fit_data_set.py MODELS OUTPUT [SCHEDULER]

Without the address of a scheduler, it starts two workers on this machine. Workers need hitlab, and must see MODELS.
"""
import sys
from pathlib import Path

from distributed import Client, LocalCluster, as_completed

import hitlab

EXTENSIONS = {".obj", ".stl", ".ply", ".glb", ".gltf", ".fbx", ".dae"}


def fit_file(path: Path) -> hitlab.Collider:
    # Dask keeps the cores busy, so each fit takes one.
    return hitlab.fit(*hitlab.load_mesh(path), purpose="contact", threads=1)


def fit_folder(client: Client, models: Path, output: Path) -> int:
    """Returns how many models failed. One that does stops no other."""
    paths = sorted(path for path in models.resolve().iterdir() if path.suffix.lower() in EXTENSIONS)
    tasks = dict(zip(client.map(fit_file, paths), paths))
    output.mkdir(parents=True, exist_ok=True)
    failures = 0
    for task in as_completed(tasks):
        name = tasks[task].name
        if error := task.exception():
            print(f"{name}: failed: {error}", file=sys.stderr)
            failures += 1
        else:
            collider = task.result()
            collider.save(output / f"{name}.collider.json")
            print(f"{name}: {len(collider)} parts")
    return failures


def main(models: str, output: str, scheduler: str | None = None) -> int:
    if scheduler:
        with Client(scheduler) as client:
            return fit_folder(client, Path(models), Path(output))
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        with Client(cluster) as client:
            return fit_folder(client, Path(models), Path(output))


if __name__ == "__main__":
    sys.exit(__doc__ if len(sys.argv) not in (3, 4) else min(main(*sys.argv[1:]), 1))
