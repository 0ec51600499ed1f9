"""The manual's commands run and print what it shows, and its links and the controls that it names exist."""
import os
import re
import shlex
import shutil
import unittest
from pathlib import Path

from command import ROOT, CommandTest

# Those of an installed hitlab, if that is the one under test.
SAMPLES = Path(os.environ.get("HITLAB_SAMPLES", ROOT / "assets"))
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
JOBS = ["props", "walk", "hitboxes", "robots", "throw", "measure"]


def anchors(page):
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in re.findall(r"^#+ (.*)", page.read_text(), re.M)}


class Manual(CommandTest):
    def follow(self, page):
        """Runs a page's commands in order. A block of text shows what the last ones printed, with … for what is left out."""
        count, printed = 0, ""
        for language, block in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.M | re.S):
            if language == "sh":
                commands = [line for line in block.splitlines() if line.startswith("hitlab ")]
                # They must read the same in bash, cmd and PowerShell.
                self.assertEqual([line for line in commands if re.search(r"[#|<>'$\\]", line)], [])
                runs = [self.run_hitlab(*shlex.split(line)[1:]) for line in commands]
                count, printed = count + len(runs), "".join(run.stderr + run.stdout for run in runs)
            for line in block.splitlines() if language == "text" else []:
                self.assertRegex(printed, "(?m)^" + ".*".join(map(re.escape, line.split("…"))) + "$")
        return count

    def test_commands_run_and_print_what_is_shown(self):
        scratch = self.folder
        for page in PAGES:
            with self.subTest(page=page.name):
                self.folder = scratch / page.stem
                shutil.copytree(SAMPLES, self.folder / "assets", ignore=shutil.ignore_patterns(".hitlab"))
                self.assertGreaterEqual(self.follow(page), 2 if page.stem in JOBS else 0)

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
                target = page.parent / file if file else page
                self.assertTrue(target.exists() and (not anchor or anchor in anchors(target)), f"{page.name}: {file}#{anchor}")

    def test_the_steps_name_controls_of_the_window(self):
        source = "".join(path.read_text() for path in (ROOT / "app").rglob("*.cpp"))
        for job in JOBS:
            steps = (ROOT / f"docs/{job}.md").read_text().split("## In the window")[1].split("## ")[0]
            names = re.findall(r"\*\*(.+?)\*\*", steps)
            self.assertGreater(len(names), 3)
            self.assertEqual([name for name in names if f'"{name}' not in source], [], job)


if __name__ == "__main__":
    unittest.main()
