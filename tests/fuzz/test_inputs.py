"""Gives each fuzz target its seeds and all that it has ever found, with no fuzzer."""

import subprocess
import unittest
from pathlib import Path

from fuzz.run import TARGETS, seed_files
from support import HAG


class Inputs(unittest.TestCase):
    def test_no_input_breaks_a_promise(self):
        for target in TARGETS:
            self.assertTrue(seed_files(target), target)
            for file in seed_files(target):
                with self.subTest(target=target, file=file.name):
                    done = subprocess.run([Path(HAG).with_name("hag_fuzz"), f"--target={target}", file],
                                          capture_output=True, errors="replace", timeout=60, check=False)
                    self.assertEqual(done.returncode, 0, done.stderr)
