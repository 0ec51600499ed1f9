"""A model has the colliders that its file gives it, split or not."""
import unittest
from pathlib import Path

from command import MODELS, CommandTest

BOX_FACES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))


def obj_of(objects: dict[str, tuple[tuple[float, float], ...]]) -> str:
    """An OBJ of boxes, each given by its ranges in x, y and z."""
    lines = []
    for index, (name, (xs, ys, zs)) in enumerate(objects.items()):
        lines += [f"o {name}", *(f"v {x} {y} {z}" for x in xs for y in ys for z in zs)]
        lines += ["f " + " ".join(str(8 * index + corner + 1) for corner in face) for face in BOX_FACES]
    return "\n".join(lines) + "\n"


def boxes(**places: tuple[float, float]) -> str:
    """An OBJ of boxes that stand on the ground, each given by its x and its height."""
    return obj_of({name: ((x - 0.5, x + 0.5), (0, top), (-0.5, 0.5)) for name, (x, top) in places.items()})


class OwnColliders(CommandTest):
    def tops(self, target: Path, xs: list[float], *options: str) -> list[float | None]:
        """The heights that rays from above hit."""
        rays = "".join(f"{x},10,0.1,0,-1,0\n" for x in xs)
        rows = self.rows("cast", target, "--rays", "-", *options, stdin=rays)
        found = {int(row["ray"]): round(10 - float(row["distance"]), 6) for row in rows if row["distance"]}
        return [found.get(ray) for ray in range(len(xs))]

    def test_names_count_split_or_not(self) -> None:
        level = self.write("level.obj", boxes(**{
            "Rock": (0, 1), "kit:UCX_Rock_01": (0, 0.5), "plain": (2, 1), "ref-noimp": (4, 1), "nav_navmesh": (6, 1),
            "a$occonly.001": (8, 1), "b-occ": (10, 1), "wall-colonly2": (12, 3), "cart_wheel": (14, 1)}))
        xs = [0, 2, 4, 6, 8, 10, 12, 14]
        for options in ((), ("--split",)):
            self.assertEqual(self.tops(level, xs, *options), [0.5, 1, None, None, None, 1, 3, 1])
            self.assertEqual(self.tops(level, xs, "--collider", "mesh", *options), [1, 1, None, None, None, 1, None, 1])

    def test_a_check_finds_the_hole_in_the_collider(self) -> None:
        slab = ((-0.5, 0), (-2, 2))
        level = self.write("level.obj", obj_of({
            "floor": ((-4, 4), *slab), "UCX_floor_00": ((-4, 0), *slab), "UCX_floor_01": ((2, 4), *slab)}))
        self.run_hitlab("walk", level, "--from=-2,0,0", "--to=3,0,0", "--collider", "mesh")
        self.assertIn('"fall"', self.run_hitlab("check", level, "--from=-2,0,0", "--fail-on", "all", code=1).stdout)

    def test_score_takes_only_colliders(self) -> None:
        chair = MODELS / "chair.obj"
        fitted = self.json("fit", chair, "--kind", "boxes", "--parts", "6", "-o", "six.json")
        for to, name in (("unreal", "six.fbx"), ("obj", "six.obj")):
            self.run_hitlab("export", "six.json", "--model", chair, "--to", to, "-o", name)
            scored = self.json("score", chair, name)
            self.assertEqual(scored["parts"], fitted["parts"])
            self.assertAlmostEqual(scored["agreement"], fitted["agreement"], delta=0.005)
        self.refuses(1, "no colliders of its own", "score", chair, chair)
        dented = self.write("dented.obj", boxes(dented=(0, 1)).replace("v 0.5 1 0.5", "v 0 0.3 0"))
        self.refuses(1, 'its group "dented" is not convex', "score", chair, dented)
        self.assertEqual(self.json("score", chair, self.write("some.obj", boxes(a=(0, 1), b=(2, 1), UCX_a=(0, 1))))["parts"], 1)


if __name__ == "__main__":
    unittest.main()
