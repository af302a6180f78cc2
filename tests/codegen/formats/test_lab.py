"""A converted recording makes the pages see what the original did. external/peers runs the originals too."""

from codegen.formats.common import ReaderTest
from codegen.formats.lab import Lab

RECORDER = ["unlocked", "L", "Li", "Lim", "Lima", "seats 2", "home", "remove Bo", "sent "]
PLAYWRIGHT = ["unlocked", "L", "Li", "Lim", "Lima", "Lima!", "seats 2", "remove Ada", "remove Bo", "remove Ada",
              "sure true", "sent ", "home"]


class Conversions(ReaderTest):
    def test_chromes_recorder(self):
        self.assertEqual(Lab(self).convert_and_run("recorder-lab.json"), RECORDER)

    def test_playwright_tests(self):
        self.assertEqual(Lab(self).convert_and_run("playwright-lab.spec.ts"), PLAYWRIGHT)

    def test_a_playwright_program_in_python(self):
        self.assertEqual(Lab(self).convert_and_run("playwright-lab.py.txt"), ["sure false", "remove Bo", "sent given"])

    def test_stagehand(self):
        self.assertEqual(Lab(self).convert_and_run("stagehand-lab.json", HAG_PARAM_TOWN="Ur"),
                         ["unlocked", "U", "Ur", "seats 2", "sent given"])

    def test_browser_use(self):
        self.assertEqual(Lab(self).convert_and_run("browser-use-lab.json"), ["sent given", "seats 2"])
