"""The lock file as a file, and the commands that work on it."""

from concurrent.futures import ThreadPoolExecutor

from ai.lock.common import HEAD, LockTest

SAVE = '<button data-does="save">Save</button>'
ENTRY = 'perform "save"\n  click button "Save"\n'


class Reading(LockTest):
    def setUp(self):
        super().setUp()
        self.page(SAVE)
        self.script('perform "save"')

    def test_an_unchanged_run_leaves_it_as_it_was_saved(self):
        text = HEAD + "\n# A remark.\n" + ENTRY + "\n\n"
        for saved in text.encode(), text.replace("\n", "\r\n").encode(), text.encode("utf-8-sig"), text.rstrip().encode():
            self.lock.write_bytes(saved)
            self.go()
            self.assertEqual((self.clicks, self.lock.read_bytes()), (["save"], saved))

    def test_comments_survive_a_change(self):
        self.lock.write_text('# Ours.\nversion 2\n\n# Above.\nperform "save"\n  # Inside.\n  click button "Save"  # Beside.\n\n# Last.\n')
        self.script('perform "save"\nclick button "Save"')
        self.go("--heal")
        self.assertRegex(self.lock.read_text(),
                         r'(?s)^# Ours.\nversion 2\n\nclick .*\n\n# Above.\nperform "save"\n  # Inside.\n  click button "Save"  # Beside.\n\n# Last.\n$')

    def test_line_endings_survive_a_change(self):
        self.lock.write_bytes((HEAD + "\n" + ENTRY).replace("\n", "\r\n").encode())
        self.script('perform "save"\nclick button "Save"')
        self.go("--heal")
        self.assertEqual(len(self.headings()), 2)
        self.assertNotIn(b"\n", self.lock.read_bytes().replace(b"\r\n", b""))

    def test_one_that_cannot_be_read_is_an_error_with_its_place_and_stays(self):
        for text, line, words in [
            (f"{HEAD}\n<<<<<<< ours\n{ENTRY}=======\n>>>>>>> theirs\n", 4, "merge conflict"),
            (f"version 3\n\n{ENTRY}", 1, "newer"),
            ('{"version": 1}\n', 1, "must start with its version"),
            (f"{HEAD}\n{ENTRY}  click (\n", 6, "error"),
            (f"{HEAD}\n{ENTRY}    @element {{\n", 6, "JSON"),
            (f"{HEAD}\n{ENTRY}  @colour red\n", 6, "cannot be read"),
            (f"{HEAD}\n{ENTRY}\n{ENTRY}", 7, "two entries"),
            (f"{HEAD}\nnonsense\n", 4, "neither"),
        ]:
            self.lock.write_text(text)
            for command in ["run", "--update", "--heal"], ["check"], ["lock", "prune"], ["lock", "inline"]:
                with self.subTest(words, command=command):
                    errors = self.hag(*command, "script.hag", status=2).stderr
                    self.assertIn(words, errors)
                    self.assertIn(f"script.hag.lock:{line}:", errors)
                    self.assertEqual(self.lock.read_text(), text)

    def test_one_that_breaks_during_the_run_is_not_overwritten(self):
        self.script('click button "Save"\nwrite_text("script.hag.lock", "<<<<<<< ours")')
        self.assertIn("merge conflict", self.go("--heal", status=2).stderr)
        self.assertEqual(self.lock.read_text(), "<<<<<<< ours")


class Sharing(LockTest):
    def test_threads_and_processes_lose_no_entry_and_leave_no_litter(self):
        self.page("".join(f"<button>Button {name}</button>" for name in "abcdef"))
        self.write("shared/steps.hag", 'fn press(name) {\n  open "/"\n  click button "Button ${name}"\n}\n')
        for pair in "ab", "cd", "ef":
            tests = "".join(f'test "{name}" {{ press("{name}") }}\n' for name in pair)
            self.write(f"{pair}.hag", f'import "shared/steps.hag"\n{tests}')
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda pair: self.hag("run", f"{pair}.hag", "--heal", "-j", 2, "--base-url", self.site.url),
                          ["ab", "cd", "ef"]))
        self.assertEqual(sorted(path.name for path in (self.folder / "shared").iterdir()), ["steps.hag", "steps.hag.lock"])
        callers = [line for line in (self.folder / "shared/steps.hag.lock").read_text().splitlines() if "@from" in line]
        self.assertEqual([line[-2] for line in callers], list("abcdef"))


class Commands(LockTest):
    def test_show_gives_each_step_with_its_place(self):
        self.script('perform "save"\nperform "quit"')
        self.locked(ENTRY + '\nperform "old"\n  reload\n')
        self.assertEqual(self.hag("lock", "show").stdout.rstrip(),
                         f'# script.hag:2\n{ENTRY}\n# script.hag:3: no entry yet\nperform "quit"\n\n'
                         '# script.hag.lock: no step uses this\nperform "old"\n  reload')

    def test_prune_keeps_what_a_step_could_use(self):
        self.script('let job = "a"\nperform job\nperform "save"\nperform "typed" { reload }\nclick css "a"')
        kept = f'click css "a"\n  @element {{"role": "link"}}\n\nperform "b"\n  @computed\n  reload\n\n{ENTRY}'
        self.locked(kept + '\nperform "save"\n  @rank 2\n  reload\n\nperform "typed"\n  reload\n\n'
                    'perform "save"\n  @in fn gone\n  reload\n\nclick css "b"\n  @element {"role": "link"}\n')
        self.assertIn("removed 4 entries", self.hag("lock", "prune", "script.hag.lock").stderr)
        self.assertEqual(self.lock.read_text(), f"{HEAD}\n{kept}")
        self.script("reload")
        self.hag("lock", "prune", ".")
        self.assertFalse(self.lock.exists())

    def test_inline_keeps_comments_and_the_result_runs(self):
        self.page(f'<label>Name <input></label>{SAVE}<h2>Other</h2><div id="card"><h2>Lamp</h2></div>')
        self.script('''
            let user = {name: "Ada"}  # Who.
            # Ask first.
            if ask "it can be saved" {
              ai "save ${user.name}" within 20s  # Why.
            }
            print extract "the title" in css "#card"
            print value of label "Name"
            if false { perform "delete ${user.name}" }
        ''')
        pinned = 'perform "delete ${user.name}"\n  @only {"user_name": "Ada"}\n  reload\n'
        self.locked('ai "save ${user.name}"\n  fill label "Name" with user_name\n    @element {"role": "textbox", "names": ["Name"]}\n'
                    '  click button "Save"\n\nask "it can be saved"\n  return button "Save" is visible\n\n'
                    f'extract "the title" in css "#card"\n  return text of css "h2"\n\n{pinned}')
        before = self.go("--frozen").stdout
        self.assertIn("script.hag:9: left as it is: its body holds only for some values",
                      self.hag("lock", "inline", "script.hag").stderr)
        self.assertEqual((self.folder / "script.hag").read_text(), '''open "/"
let user = {name: "Ada"}  # Who.
# Ask first.
if (ask "it can be saved" {
  return button "Save" is visible
}) {
  ai "save ${user.name}" {
    let user_name = user.name
    fill label "Name" with user_name
    click button "Save"
  } within 20s  # Why.
}
print extract "the title" in css "#card" {
  let it = css "#card"
  return text of css "h2" in it
}
print value of label "Name"
if false { perform "delete ${user.name}" }
''')
        self.assertEqual(self.lock.read_text(), f"{HEAD}\n{pinned}")
        self.assertEqual((before, self.go("--frozen").stdout, self.clicks), ("Lamp\nAda\n", "Lamp\nAda\n", ["save"]))

    def test_an_unknown_action_is_refused(self):
        self.assertIn("did you mean `prune`", self.hag("lock", "purne", status=2).stderr)
