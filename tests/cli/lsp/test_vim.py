"""editors/vim in real Vim and Neovim, and Neovim as the server's client."""

import json
import subprocess
from pathlib import Path

from cli.lsp import highlights
from support import HAG, ROOT, HagTest, environment

VIM = ["vim", "--clean", "--not-a-term", "-n"]
NEOVIM = ["nvim", "--clean", "--headless", "-n"]


class Editors(HagTest):
    def edit(self, editor, *commands, server=""):
        """Opens script.hag, and gives what the commands wrote to result.json."""
        arguments = [*editor, "--cmd", f"set runtimepath^={ROOT}/editors/vim", "--cmd", f"let g:hag_command = '{server}'"]
        for command in [*commands, "qall!"]:
            arguments += ["-c", command]
        done = subprocess.run([*arguments, "script.hag"], cwd=self.folder, env=environment(HOME=str(self.folder)),
                              stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", timeout=200)
        result = self.folder / "result.json"
        self.assertTrue(result.exists(), done.stdout + done.stderr)
        self.addCleanup(self.assertNotRegex, done.stdout + done.stderr, r"\bE\d+:")
        return json.loads(result.rename(self.folder / "read.json").read_text(encoding="utf-8"))

    def evaluate(self, editor, expression, *commands):
        return self.edit(editor, *commands, f"call writefile([json_encode({expression})], 'result.json')")

    def test_highlighting(self):
        self.write("script.hag", highlights.SCRIPT)
        groups = "map(range(1, line('$')), {_, l -> map(range(1, col([l, '$']) - 1), {_, c -> synIDattr(synID(l, c, 1), 'name')})})"
        kinds = {"": "", "hagBraces": "", "hagInsertion": "", "hagLongText": "text"}
        for editor in (VIM, NEOVIM):
            with self.subTest(editor[0]):
                lines = self.evaluate(editor, groups)
                self.assertEqual(highlights.marked([[kinds.get(group, group[3:].lower()) for group in line] for line in lines]),
                                 highlights.EXPECTED)

    def test_indenting(self):
        lines = ["fn f() { # why", "  if true {", "    print [", "      1,", "    ]", "  } else {", "    back", "  }", "}"]
        self.write("script.hag", "\n".join(line.strip() for line in lines))
        for editor in (VIM, NEOVIM):
            with self.subTest(editor[0]):
                self.assertEqual(self.evaluate(editor, "getline(1, '$')", "normal gg=G"), lines)

    def test_neovim_as_the_client(self):
        self.write("lib.hag", "# Signs in.\nfn sign_in(user) {\n  print user\n}\n")
        self.write("script.hag", 'import "lib.hag"\nprint   "😀é" + totl\nsign_in("ada")\nai "leave"\n')
        self.write("script.hag.lock", 'version 2\n\nai "leave"\n  click link "Sign out"\n')
        seen = self.edit(NEOVIM, f"luafile {Path(__file__).with_name('neovim.lua')}", server=HAG)
        self.assertEqual(seen.pop("failure", None), None)
        self.assertIn('click link "Sign out"', seen.pop("hover"))
        self.assertIn("sign_in", seen.pop("completion"))
        self.assertEqual(seen, {
            "underlined": ["totl"], "formatted": 'print "😀é" + "ok"', "definition": ["lib.hag", 2, 3],
            "underlined_after_renaming": ["sign_in"], "servers": 1})
