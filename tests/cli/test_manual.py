"""--help, and the man page and completions as they are installed, in real man, bash, zsh and fish."""

import functools
import re
import shlex
import subprocess
import tempfile
from pathlib import Path

from support import HAG, HagTest, environment
from support.terminal import Terminal

# What is typed up to a Tab, and the words that the shell then has.
COMPLETED = [
    ("doc", "doctor"),
    ("run --pause-o", "run --pause-on-failure"),
    ("run chec", "run checkout.hag"),
    ("run --junit chec", "run --junit checkout.hag"),
    ("run --serve che", "run --serve chest"),
    ("run --timeout chec", "run --timeout chec"),
    ("gen --to pl", "gen --to playwright"),
    ("gen --to=pl", "gen --to=playwright"),
    ("lock pr", "lock prune"),
    ("lock show chec", "lock show checkout.hag"),
    ("map sta", "map start"),
    ("--session work tab sw", "--session work tab switch"),
    ("tab close --js", "tab close --json"),
    ("click chec", "click chec"),
]


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, **{"env": environment()} | options)
    assert (done.returncode, done.stderr) == (0, ""), f"{command}: {done.returncode}\n{done.stderr}"
    return done.stdout


@functools.cache
def help_of(*words):
    return output_of(HAG, *words, "--help")


def commands():
    return re.findall(r"(?mi)^  ([a-z]+)  ", re.split(r"(?i)\nsubcommands:\n", help_of())[1].partition("Example:")[0])


def verbs():
    return help_of().partition("VERB --help`):")[2].split()


def flags_of(word):
    starts = re.findall(r"(?m)^ +(-[\w-]+(?:, *-[\w-]+)*)", help_of(word))
    return {flag for start in starts for flag in re.split(", *", start)}


class Help(HagTest):
    def test_each_command_and_verb_has_an_example_with_flags_that_it_takes(self):
        self.assertLessEqual({"run", "repl", "init", "doctor", "fmt", "lsp"}, set(commands()))
        for word in commands() + verbs():
            with self.subTest(word):
                lines = re.search(r"Example:\n((?:  .*\n)+)", help_of(word))[1].splitlines()
                for example in map(shlex.split, lines):
                    self.assertEqual(example[:2], ["hag", word])
                    self.assertLessEqual({one for one in example if one.startswith("-")}, flags_of(word))

    def test_the_version_is_the_projects(self):
        self.assertRegex(self.hag("--version").stdout, r"^hag \d+\.\d+\.\d+\n$")


class Installed(HagTest):
    @classmethod
    def setUpClass(cls):
        stage = tempfile.TemporaryDirectory()
        cls.addClassCleanup(stage.cleanup)
        output_of("cmake", "--install", Path(HAG).parent, "--component", "program", "--prefix", "/usr",
                  env=environment(DESTDIR=stage.name))
        cls.share = Path(stage.name, "usr/share")

    def setUp(self):
        super().setUp()
        self.write("checkout.hag", "")
        (self.folder / "chest").mkdir()
        self.env = environment(HOME=str(self.folder), LANG="C.UTF-8")

    def test_man_shows_every_command_verb_and_flag(self):
        page = output_of("man", "--warnings", "-M", self.share / "man", "hag", env=self.env | {"MANWIDTH": "200"})
        self.assertIn(self.hag("--version").stdout.strip(), page)
        self.assertIn('hag do "Find the price of the blue kettle" --url shop.example.com', page)
        words = set(re.findall(r"[\w-]+", page))
        for word in commands() + verbs():
            self.assertRegex(page, rf"(?m)^ +hag {word}\b")
            self.assertLessEqual(flags_of(word), words, word)

    def check_tab_in(self, command, setup):
        shell = Terminal(command, self.folder, self.env)
        self.addCleanup(shell.close)
        shell.type(f"{setup}; hag() {{ echo \"<$*>\"; }}; PS1=ready'> '\r")
        for typed, expected in COMPLETED:
            shell.expect("ready> ")
            shell.type(f"hag {typed}\t\r")
            shell.expect("<")
            self.assertEqual(shell.expect(">")[:-1].rstrip("/"), expected)

    def test_bash_completes(self):
        script = self.share / "bash-completion/completions/hag"
        self.check_tab_in(["bash", "--norc"], f"source {script}")
        for word in commands() + verbs():
            offered = output_of("bash", "-c", f'source {script}; COMP_WORDS=(hag {word} -) COMP_CWORD=2; _hag hag - {word}; echo "${{COMPREPLY[@]}}"')
            self.assertLessEqual(flags_of(word), set(offered.split()), word)

    def test_zsh_completes_from_a_folder_that_it_searches(self):
        [script] = self.share.glob("zsh/*/_hag")
        self.assertIn(f"/usr/share/zsh/{script.parent.name}", output_of("zsh", "-fc", "print -l $fpath").split())
        self.check_tab_in(["zsh", "-f"], f"fpath+=({script.parent}); autoload -U compinit; compinit -u -D")

    def test_fish_completes(self):
        def offered(line):
            lines = output_of("fish", "-c", f"function hag; end; complete -C 'hag {line}'", cwd=self.folder,
                              env=self.env | {"XDG_DATA_DIRS": str(self.share)})
            return [one.partition("\t")[0].rstrip("/") for one in lines.splitlines()]

        for typed, expected in COMPLETED:
            with self.subTest(typed):
                self.assertEqual(offered(typed)[:1], [] if typed == expected else [expected.split()[-1]])
        self.assertEqual(set(offered("")), {*commands(), *verbs()})
        self.assertEqual(set(offered("run -")), flags_of("run"))
