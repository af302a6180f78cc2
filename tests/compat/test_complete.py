"""Whatever hag offers is named in these files, so that an addition cannot be left unprotected."""

import re

from compat.common import HERE
from compat.test_commands import promised
from support import ROOT, HagTest


def text_of(*patterns):
    return "\n".join(path.read_text(encoding="utf-8") for pattern in patterns for path in HERE.glob(pattern))


class Complete(HagTest):
    def assert_named(self, names, at_least, form, text):
        self.assertGreaterEqual(len(names), at_least, "the table was not read")
        self.assertEqual([name for name in names if not re.search(form.format(name), text)], [], "add these to tests/compat")

    def test_each_function_is_called(self):
        built_in = re.findall(r'(?m)^ {6}\{"(\w+)", \{', (ROOT / "stdlib/builtins.cpp").read_text())
        documented = re.findall(r"(?m)^\| `(\w+)\(", (ROOT / "docs/reference/functions.md").read_text())
        self.assert_named({*built_in, *documented}, 100, r"\b{}\(", text_of("scripts/*.hag", "formats/*.hag"))

    def test_each_setting_is_given(self):
        keys = re.findall(r'\{"(\w+)", Kind::', (ROOT / "cli/settings/choices.cpp").read_text())
        self.assert_named(keys, 50, r"\b{}\b", text_of("formats/settings.json", "formats/v2/projects/hag.json", "test_formats.py"))

    def test_each_command_and_flag_is_listed(self):
        listed = {}
        for words, flags in promised():
            listed.setdefault(words[0], {"-h", "--help"}).update(flag.rstrip("=") for flag in flags)
        overview = self.hag("--help").stdout
        commands = re.findall(r"(?m)^  (\w+)  ", overview) + overview.rpartition("):\n")[2].split()
        self.assertEqual(set(commands), set(listed))
        for command in commands:
            with self.subTest(command):
                usage = self.hag(command, "--help").stdout
                flags = {flag for names in re.findall(r"(?m)^ {2,4}(-[\w,-]+)", usage) for flag in names.split(",")}
                self.assertIn("--help", flags)
                self.assertEqual(flags - listed[command], set(), "add these to commands.txt")
                forms = re.findall(rf"(?m)^  hag ({command} [a-z]+)\b.*  \S", usage)
                self.assert_named(forms, 0, r"(?m)^{}\b", text_of("commands.txt"))
