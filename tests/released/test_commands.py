"""The commands of the released manual still run, and a batch still accepts the fits that a release stored."""
import json
import os
import re
import shlex
import shutil
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from command import FIXTURES, ROOT, CommandTest

SAMPLES = Path(os.environ.get("HITLAB_SAMPLES", ROOT / "assets"))


class Released(CommandTest):
    def test_the_manuals_commands_run_and_print_what_it_shows(self):
        text = Path(__file__).with_name("commands.txt").read_text()
        pages = re.findall(r"^\[(\w+)\]\n(.*?)(?=^\[|\Z)", text, re.M | re.S)
        self.assertGreaterEqual(len(pages), 10)
        scratch = self.folder
        for page, lines in pages:
            with self.subTest(page=page):
                self.folder = scratch / page
                shutil.copytree(SAMPLES, self.folder / "assets", ignore=shutil.ignore_patterns(".hitlab"))
                printed = ""
                for line in filter(None, lines.splitlines()):
                    if line.startswith("> "):
                        self.assertRegex(printed, "(?m)^" + ".*".join(map(re.escape, line[2:].split("…"))) + "$")
                    else:
                        done = self.run_hitlab(*shlex.split(line)[1:])
                        printed += done.stderr + done.stdout

    def test_a_batch_exports_stored_fits_without_fitting_again(self):
        models = shutil.copytree(FIXTURES / "stored" / "models", self.folder / "models")
        done = self.run_hitlab("fit", "models", "--for", "contact", "--max-gap", "1cm", "--shapes", "box,hull", "--parts", 5,
                               "--out-dir", "out")
        # The one warning says that the accepted fit for shots ignores these options.
        self.assertEqual(re.findall(r"warning: ([^:]*)", done.stderr), ["shots.obj"])
        self.assertEqual([json.loads(done.stdout)[field] for field in ("fitted", "failed")], [0, 0])
        for name in ("contact", "shots", "by_hand"):
            stored = json.loads((models / ".hitlab" / "fits" / f"{name}.obj.json").read_text())
            exported = json.loads((self.folder / "out" / f"{name}.collider.json").read_text())
            self.assertEqual(exported["parts"], stored["parts"], name)


if __name__ == "__main__":
    unittest.main()
