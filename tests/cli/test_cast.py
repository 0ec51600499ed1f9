import struct
import unittest
import zlib

from command import FIXTURES, ON_WINDOWS, CommandTest


def png_pixel(path, x, y):
    """One pixel of an 8-bit RGBA PNG."""
    data = path.read_bytes()
    stride = 4 * struct.unpack(">I", data[16:20])[0]
    raw = zlib.decompressobj().decompress(data[data.index(b"IDAT") + 4:])
    row = bytes(stride + 4)
    for start in range(0, (y + 1) * (stride + 1), stride + 1):
        above, row = row, bytearray(4)
        for i, value in enumerate(raw[start + 1:start + 5 + 4 * x]):
            a, b, c = row[i], above[i + 4], above[i]
            paeth = min((a, b, c), key=lambda v: abs(a + b - c - v))
            row.append((value + (0, a, b, (a + b) // 2, paeth)[raw[start]]) & 255)
    return tuple(row[-4:-1])


class Cast(CommandTest):
    def cast(self, *options, rays="0,0,5,0,0,-2\n9,9,9,1,0,0\n"):
        scene = self.scene({"name": "a, \"b\"", "model": "cube"}, {"model": "sphere", "position": [0, 0, -3], "layer": 3},
                           {"name": "ghost", "model": "cube", "position": [0, 0, 2], "layer": 2})
        return [(row["object"], round(float(row["distance"]), 9)) for row in self.rows("cast", scene, "--rays", "-", *options, stdin=rays)]

    def test_options(self):
        cube = 'a, "b"'
        self.assertEqual(self.cast(), [(cube, 4.5)])
        self.assertEqual(self.cast("--all"), [(cube, 4.5), ("sphere", 7.5)])
        self.assertEqual(self.cast("--all", "--layers", "2,3"), [("ghost", 2.5), ("sphere", 7.5)])
        self.assertEqual(self.cast("--radius", "0.25"), [(cube, 4.25)])
        self.assertEqual(self.cast("--collider", "sphere"), [(cube, round(5 - 0.75 ** 0.5, 9))])
        self.assertEqual(self.cast("--collider", "none"), [])
        self.assertEqual(self.cast("--from-inside", rays="0,0,0,1,0,0"), [(cube, 0)])
        self.assertEqual(self.cast("--collider", "mesh", "--backfaces", rays="0,0,0,1,0,0"), [(cube, 0.5)])
        self.assertEqual(self.cast("--all", rays="ax,ay,az,bx,by,bz\n0,0,5,0,0,0"), [(cube, 4.5)])
        self.assertEqual(self.cast("--any", "--layers", "3"), [("sphere", 7.5)])
        self.assertEqual(self.cast("--closest", rays="0,4,0,0,0,0"), [(cube, 3.5)])
        self.assertEqual(self.cast("--overlap", "--radius", "2", rays="0,0,-1,0,0,0"), [(cube, 0.5), ("sphere", 1.5)])

    def test_time_counts_the_rows(self):
        for options in ([], ["--batch", "--threads", "2"]):
            result = self.json("cast", FIXTURES / "wedge.obj", "--rays", "-", "--time", *options, stdin="0.1,0.1,9,0,0,-1\n9,9,9,1,0,0")
            self.assertEqual((result["queries"], result["hits"]), (2, 1))
            self.assertEqual(set(result), {"queries", "hits", "ns_per_query", "build_ms"})

    def test_info(self):
        info = self.json("info", FIXTURES / "wedge.obj")
        self.assertEqual([info[key] for key in ("vertices", "triangles", "area", "volume", "components")], [4, 4, 9, 1, 1])
        self.assertEqual(self.json("info", FIXTURES / "wedge.obj", "--unit", "cm", "--up", "z")["bounds"]["max"], [0.01, 0.03, 0])

    def test_errors(self):
        self.refuses(2, "--rays is required", "cast", "x.obj")
        self.refuses(2, "--radius: it must be from 0", "cast", "x.obj", "--rays", "-", "--radius", "-1")
        self.refuses(2, "neither a command nor a file", "csat")
        self.refuses(1, "x.obj: cannot open it", "cast", "x.obj", "--rays", "-")
        self.refuses(1, "standard input: line 1", "cast", FIXTURES / "wedge.obj", "--rays", "-", stdin="1,2,3")
        if not ON_WINDOWS:
            self.refuses(1, "need no display: info, cast")
        self.assertRegex(self.run_hitlab("--version").stdout, r"^hitlab \d+\.\d+")
        self.assertIn("screenshot", self.run_hitlab("--help").stdout)

    def test_screenshot_shows_the_nearer_object_far_from_the_origin(self):
        scene = self.scene({"model": "cube", "position": [1e6, 0, 0], "color": "#ff0000", "collider": "none"},
                           {"model": "cube", "position": [1e6, 0, -2], "scale": [5, 5, 1], "color": "#0000ff", "collider": "none"},
                           camera={"position": [1e6, 0.2, 4], "target": [1e6, 0.2, 0]})
        self.run_hitlab("screenshot", scene, "-o", "a.png", "--size", "200x200")
        (r, _, b), (far_r, _, far_b) = (png_pixel(self.folder / "a.png", x, 90) for x in (105, 150))
        self.assertGreater(r, b + 100)
        self.assertGreater(far_b, far_r + 60)

    def test_screenshot_looks_along_an_axis_and_under_a_roof(self):
        def block(color, position, scale):
            return {"model": "cube", "position": position, "scale": scale, "color": color, "collider": "none"}

        scene = self.scene(block("#ff0000", [0, 3, 0], [4, 1, 4]), block("#0000ff", [0, 0, 0], [4, 1, 4]), block("#00ff00", [1.5, 1.5, 0], [1, 2, 4]))
        for options, channel in ((["--view", "top"], 0), (["--view", "top", "--cut", "2"], 2), (["--view", "side"], 1)):
            self.run_hitlab("screenshot", scene, "-o", "a.png", "--size", "300x300", *options)
            pixel = list(png_pixel(self.folder / "a.png", 145, 145))
            self.assertGreater(pixel.pop(channel), max(pixel) + 50, options)
        self.refuses(2, "side, top", "screenshot", scene, "-o", "a.png", "--view", "below")

    def test_frames_are_instanced(self):
        scene = self.scene(*({"model": "cube", "position": [i % 50, i // 50, 0]} for i in range(2500)))
        cost = self.json(scene, "--frames", "2")
        self.assertLess(cost["draw_calls"], 20)
        self.assertGreaterEqual(cost["triangles"], 2500 * 12)


if __name__ == "__main__":
    unittest.main()
