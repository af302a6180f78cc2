"""An outside project builds generated C++ with FetchContent, from this repository's last commit.

It compiles the whole library again, so its name keeps it out of `./dev test`.
"""

import os
import re
import subprocess

from compat.common import PASSWORD, CompatTest
from support import ROOT, environment


class FetchFromGit(CompatTest):
    def succeed(self, *command, **env):
        done = subprocess.run(command, cwd=self.folder, env=environment(**env), capture_output=True, encoding="utf-8")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def test_a_generated_program_builds_and_runs(self):
        self.hag("gen", "formats/recording.json", "-o", "project/order.cpp")
        own_lines = "\n".join(re.findall(r"(?m)^//   (.*)", (self.folder / "project/order.cpp").read_text()))
        commit = self.succeed("git", "-C", ROOT, "rev-parse", "HEAD").strip()
        self.assertIn("find_package(hag REQUIRED)", own_lines)
        self.write("project/CMakeLists.txt", "\n".join([
            "cmake_minimum_required(VERSION 3.25)", "project(order CXX)", "include(FetchContent)",
            f'FetchContent_Declare(hag GIT_REPOSITORY "file://{ROOT}" GIT_TAG {commit})',
            own_lines.replace("find_package(hag REQUIRED)", "FetchContent_MakeAvailable(hag)")]))

        self.succeed("cmake", "-S", "project", "-B", "built", "-G", "Ninja", "-DCMAKE_CXX_FLAGS=-O0")
        self.assertNotIn("warning", self.succeed("cmake", "--build", "built", "--parallel", str(os.cpu_count())))
        self.succeed("built/order", HAG_PARAM_BASE=self.site.url, **PASSWORD)
        self.assertEqual(self.deeds(), ["order,Oslo,hunter2", "Grace", "drop"])
