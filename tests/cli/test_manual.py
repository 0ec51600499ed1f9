"""The manual's commands run and print what it shows, and its links and the controls that it names exist."""
import os
import re
import shlex
import shutil
import unittest
from pathlib import Path

from command import ROOT, CommandTest

# HITLAB_SAMPLES names the samples of an installed hitlab, when that is the program under test.
SAMPLES = Path(os.environ.get("HITLAB_SAMPLES", ROOT / "assets"))
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
OTHER_PAGES = [ROOT / "CHANGELOG.md", *sorted((ROOT / "docs/dev").glob("*.md"))]
JOBS = ["props", "walk", "hitboxes", "robots", "throw", "measure"]


def anchors(page):
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in re.findall(r"^#+ (.*)", page.read_text(), re.M)}


def bold_names(text):
    return [" ".join(name.split()) for name in re.findall(r"\*\*(.+?)\*\*", text, re.S)]


def window_labels():
    """Returns the string literals of the window's source, each without its ImGui "##" suffix and its trailing ellipsis."""
    sources = [path for path in (ROOT / "app").rglob("*.[ch]pp") if path.parent.name != "cli"]
    literals = [text for path in sources for text in re.findall(r'"((?:[^"\\\n]|\\.)*)"', path.read_text())]
    return {text.split("##")[0].removesuffix("…") for text in literals}


class Manual(CommandTest):
    maxDiff = None

    def follow(self, page):
        """Runs a page's commands in order. A text block must match the output of the sh block before it; … matches anything."""
        count, printed = 0, ""
        for language, block in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.M | re.S):
            if language == "sh":
                commands = [line for line in block.splitlines() if line.startswith("hitlab ")]
                # A command must mean the same in bash, cmd and PowerShell.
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
        broken = []
        for page in PAGES + OTHER_PAGES:
            for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
                target = page.parent / file if file else page
                if not target.exists() or (anchor and anchor not in anchors(target)):
                    broken.append(f"{page.name}: {file}#{anchor}")
        self.assertEqual(broken, [])

    def test_bold_names_are_labels_of_the_window(self):
        """The manual uses bold for the window's controls, and for nothing else."""
        labels = window_labels()
        self.assertEqual([f"{page.name}: {name}" for page in PAGES for name in bold_names(page.read_text())
                          if name.removesuffix("…") not in labels], [])

    def test_the_steps_of_each_job_name_controls(self):
        for job in JOBS:
            steps = (ROOT / f"docs/{job}.md").read_text().split("## In the window")[1].split("## ")[0]
            self.assertGreater(len(bold_names(steps)), 3, job)


if __name__ == "__main__":
    unittest.main()
