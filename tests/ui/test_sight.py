import unittest

from driver import ROOT, Window

COVER = ROOT / "assets/scenes/cover.json"


def area(window, label):
    return float(window.shown(label).split()[0])


def offers(window):
    return [text for text in window.state["texts"] if text.endswith("% end there")]


class Sight(unittest.TestCase):
    def test_the_map_follows_the_player_its_posture_and_the_level(self):
        with Window(COVER) as window:
            window.click("×", "Sight")
            false_cover, in_cover = area(window, "False cover"), area(window, "In cover")
            window.click("Crouched")
            self.assertGreater(area(window, "In cover"), in_cover + 10)
            window.click("Standing")
            window.drag((-3, 0.9, 6), (2, 0, 3))
            self.assertGreater(area(window, "False cover"), false_cover + 10)
            window.hover((8, 0, 3))
            self.assertIn("False cover", window.labels())
            window.click("False cover")
            self.assertIn("The shot goes through", window.labels())
            window.click("Box")
            self.assertEqual(area(window, "False cover"), 0)
            window.click("Exposure")
            longest = next(control["name"] for control in window.state["controls"] if control["name"].startswith("Line of fire 1: 2"))
            window.click(longest)
            self.assertGreater(area(window, "Seen and shot"), 100)

    def test_a_pinned_throw_is_checked_again_when_the_level_changes(self):
        with Window(COVER) as window:
            window.click("×", "Throw", "Player")
            window.set("Speed", 9)
            window.click((8, 0, 3))
            from_here, start = offers(window), window.shown("Min speed")
            window.click("From anywhere")
            self.assertEqual(len(offers(window)), 5)
            self.assertNotEqual((offers(window), window.shown("Min speed")), (from_here, start))
            from_anywhere = offers(window)
            window.click("Throw 3", "Pin it")
            self.assertEqual(offers(window), [*from_anywhere, from_anywhere[2]])
            self.assertIn("Pin 1", window.labels())
            window.click("ground", "None")
            self.assertTrue(any(text.startswith("Misses by") for text in window.state["texts"]))
            window.key("ctrl+z")
            window.click("Walk")
            self.assertEqual(window.shown("Feet"), "(-3.00, 0.00, 6.00) m", "a throw from elsewhere leaves the level's start alone")

    def test_undo_goes_on_past_the_choice_of_the_player(self):
        with Window(COVER) as window:
            window.click("×", "Throw", "Arc")
            window.set("Start, m y", 4)
            high = window.shown("Apex, range")
            window.click("Player")
            self.assertNotEqual(window.shown("Apex, range"), high)
            window.key("ctrl+z")
            self.assertEqual(window.shown("Apex, range"), high)


if __name__ == "__main__":
    unittest.main()
