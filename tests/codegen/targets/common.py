"""What the tests of the writers share: the shop, and the tour that every target must print alike."""

import json
import shutil
import subprocess
from pathlib import Path
from urllib.parse import unquote

from codegen.test_replay import PASSWORD, RECORDINGS, REPORT_RECEIPT, SITE
from language.test_cases import CASES, directive
from support import HAG, ROOT, HagTest, environment
from support.site import Site

BUILD = Path(HAG).parent
HERE = Path(__file__).parent
CHECKOUT = RECORDINGS / "hyperagent-checkout.json"
# The cases in checker/ and syntax/ do not load, so no writer sees them.
NOT_CONVERTED = {
    "failures": "it waits for hag to stop an endless loop",
    "imports": "its last line reads a variable that has no value, which `hag gen` refuses",
    "limits": "it waits for hag to stop endless recursion",
    "frozen-in-ci": "it is about locks",
    "param-misspelt": "it is about a flag of `hag run`",
}
# With no model, as in `hag run` without --frozen.
STATUS_WITH_NO_FLAG = {"meaning/bodies": 3}
USERS_MISTAKES = [("", 0), ("test", 1), ("clean-up", 1), ("session", 2)]  # For tour/users.hag, with its status.
LANGUAGE_CASES = [case for area in ("browser", "functions", "meaning", "text") for case in sorted((CASES / area).glob("*.hag"))
                  if case.stem not in NOT_CONVERTED]


def program(name):
    """The command for a script of scripts.txt, named by its folder and its stem."""
    return BUILD / "tests/codegen/targets/converted_scripts", name


def settings_of(case):
    """Its variables, and its params as variables."""
    source = case.read_text(encoding="utf-8")
    arguments = directive(source, "args")
    params = [value.split("=", 1) for flag, value in zip(arguments, arguments[1:]) if flag == "--param"]
    return dict(pair.split("=", 1) for pair in directive(source, "env")) | {f"HAG_PARAM_{name.upper()}": value for name, value in params}


def outcome_of(case):
    """What a case of the language prints, and its status."""
    printed, _, rest = case.with_suffix(".out").read_text(encoding="utf-8").partition("--- status ")
    return printed, STATUS_WITH_NO_FLAG.get(f"{case.parent.name}/{case.stem}", int(rest.split()[0]) if rest else 0)


def values_in(output):
    return [json.loads(line) for line in output.split("\n") if line]


class TargetTest(HagTest):
    def open_shop(self):
        pages = self.folder / "site"
        shutil.copytree(SITE, pages, copy_function=shutil.copyfile)
        with (pages / "confirm.html").open("a") as confirm:
            confirm.write(REPORT_RECEIPT)
        self.serve(pages)

    def open_tour(self, script="tour.hag"):
        """Gives what the script itself prints."""
        shutil.copytree(HERE / "tour", self.folder, dirs_exist_ok=True)
        self.serve(self.folder)
        return self.hag("run", script, "--frozen", "--jobs", "1", env=self.settings).stdout

    def open_examples(self):
        """Gives what each of the examples on the shop prints."""
        shutil.copytree(ROOT / "examples/account", self.folder, dirs_exist_ok=True)
        shutil.copytree(ROOT / "examples/shop", self.folder / "shop")
        shutil.copy(ROOT / "examples/shop.hag", self.folder)
        (self.folder / "hag.json").unlink()
        self.serve(self.folder / "shop")
        self.settings = {"HAG_BASE_URL": self.site.url, "HAG_SECRET_PASSWORD": "open-sesame"}
        return {name: self.hag("run", f"{name}.hag", "--frozen", env=self.settings).stdout
                for name in ("export-orders", "return-item", "shop", "tests")}

    def open_forms(self):
        shutil.copy(HERE / "forms.hag", self.folder)
        self.serve(self.folder)
        self.settings |= {"HAG_PARAM_PATIENCE": "4s", "HAG_SECRET_TOKEN": "t0ken-of-mine"}
        printed = self.hag("run", "forms.hag", env=self.settings).stdout
        self.assertEqual(printed, '["my own", 15, 0, 8s, 2s, -1s, "duration"]\n201\n[0, 202, 1]\nnot yet\n{name: "Ada", note: null, age: null}\n200\n')
        return printed

    def serve(self, pages):
        self.site = self.enterContext(Site(pages))
        self.settings = {"HAG_PARAM_BASE": self.site.url, "HAG_SECRET_PASSWORD": PASSWORD}

    def drift(self, name):
        """From now on the shop's checkout page has that change."""
        source = (SITE / "checkout.html").read_text(encoding="utf-8")
        # Only a name that says the same may heal, and each shop has its own idea of a rename.
        renaming = "(document.getElementById('place').textContent = 'Place the order')"
        changed = source.replace("applyDrift(order.read().drift)", renaming if name == "rename" else f"applyDrift({name!r})")
        self.assertNotEqual(changed, source)
        (self.folder / "site/checkout.html").write_text(changed, encoding="utf-8")

    def receipts(self):
        """Those since the last call."""
        found = [unquote(request.split("?report=")[1]) for request in self.site.requests if "?report=" in request]
        self.site.requests.clear()
        return found

    def execute(self, *command, status=0, env=None):
        done = subprocess.run(command, cwd=self.folder, env=environment(**(env or {})), capture_output=True, timeout=600)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        if status is not None:
            self.assertEqual(done.returncode, status, f"\n{done.stdout}\n{done.stderr}")
        return done
