"""An outside project gets the library from an installed tree, or from the sources."""

import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from support import HAG, ROOT, HagTest, environment
from support.site import Site

BUILD = Path(HAG).parent
START = ROOT / "examples/cpp/start"


def same_toolchain(*flags):
    """The libraries of a sanitizer build link only into a program that is built likewise."""
    cache = (BUILD / "CMakeCache.txt").read_text()
    compiler = re.search(r"(?m)^CMAKE_CXX_COMPILER:\w+=(.*)", cache)[1]
    all_flags = " ".join([*re.findall(r"-fsanitize=\S+", cache), *flags])
    return ["-G", "Ninja", f"-DCMAKE_CXX_COMPILER={compiler}", f"-DCMAKE_CXX_FLAGS={all_flags}"]


class Package(HagTest):
    def succeed(self, *command):
        done = subprocess.run(command, cwd=self.folder, env=environment(), capture_output=True, encoding="utf-8", timeout=600)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def test_an_installed_tree_that_was_moved_builds_a_program(self):
        self.succeed("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        prefix = (self.folder / "first").rename(self.folder / "moved")
        self.assertEqual(self.succeed(prefix / "bin/hag", "run", self.write("sum.hag", "print 1 + 2")), "3\n")
        for file in [*prefix.rglob("*.hpp"), *prefix.rglob("*.cmake")]:
            self.assertNotRegex(file.read_text(), rf"(?i)boost|nlohmann|{re.escape(str(ROOT))}/", file.name)

        self.succeed("cmake", "-S", START, "-B", "out", f"-DCMAKE_PREFIX_PATH={prefix}", *same_toolchain())
        self.succeed("cmake", "--build", "out")
        recording = (ROOT / "tests/codegen/recordings/hyperagent-checkout.json").read_text()
        with Site(ROOT / "examples/shop") as site:
            printed = self.succeed(self.folder / "out/start", site.url, recording)
        self.assertRegex(printed, r"(?s)^2 of 8 products\n.*\nclick ")

    def test_fetch_content_gives_the_same_targets(self):
        """Only the project's own file is compiled: the libraries are those that the other tests use."""
        shutil.copytree(START, self.folder / "project")
        lists = self.folder / "project/CMakeLists.txt"
        fetch = f'include(FetchContent)\nFetchContent_Declare(hag SOURCE_DIR "{ROOT}")\nFetchContent_MakeAvailable(hag)'
        lists.write_text(lists.read_text().replace("find_package(hag REQUIRED)", fetch))
        self.succeed("cmake", "-S", "project", "-B", "out", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *same_toolchain())
        [command] = [entry["command"] for entry in json.loads((self.folder / "out/compile_commands.json").read_text())
                     if entry["file"].endswith("project/main.cpp")]
        self.succeed(*shlex.split(command), "-fsyntax-only")
        targets = self.succeed("ninja", "-C", "out", "-t", "query", "start")
        self.assertRegex(targets, r"(?s)libhag_codegen\.a.*libhag_runtime\.a")
        self.assertNotIn("hag-main", self.succeed("ninja", "-C", "out", "-t", "commands"))
        self.assertNotIn("hag_unit_tests", self.succeed("ninja", "-C", "out", "-t", "targets", "all"))
