"""Runs each example of the C++ library, and holds the manual to them."""

import os
import re
import signal
import subprocess
from pathlib import Path

from support import HAG, ROOT, HagTest, environment
from support.site import Site
from support.snapshot import read_page
from support.standin import Call, StandIn, in_turn

EXAMPLES = Path(HAG).with_name("hag_examples")


def shopper(request):
    """Does what the examples ask, from the page that it is shown."""
    page = read_page(request.text)
    if "accept the cookies" in request.text:
        return {"action": "click", "ref": page.one("button", "Accept").ref, "text": ""}
    if "every product" in request.text:
        products = [{"name": card.one("heading").name, "price": float(card.text.partition("$")[2]), "stock": None}
                    for card in page.all("article")]
        return {"answer": products, "found": True}
    if "glass vase on offer" in request.text:
        return {"reason": "it is listed", "answer": bool(page.all("heading", "Green glass vase"))}
    if "# Step 1" not in request.text:
        return [Call("fill", {"ref": page.one("searchbox").ref, "text": "vase"}), Call("click", {"ref": page.one("button", "Find").ref})]
    body = """fill label "Search" with item
              click button "Find"
              expect len((all role heading in role article) where not (lower(text of it) contains item)) == 0"""
    return Call("done", {"answer": f"{len(page.all('article'))} vases", "body": body if "Variable: item" in request.text else None})


class Examples(HagTest):
    def example(self, name, *arguments, answer=shopper, status=0, typed=""):
        with Site(ROOT / "examples/shop") as self.site, StandIn("anthropic", answer) as self.model:
            self.done = subprocess.run([EXAMPLES, name, self.site.url, *arguments], cwd=self.folder, input=typed,
                                       env=environment(**self.model.env()), capture_output=True, encoding="utf-8", timeout=120)
        self.assertEqual(self.done.returncode, status, self.done.stderr)
        return self.done.stdout.splitlines()

    def test_launch_and_context_options(self):
        self.assertEqual(self.example("launch"), ['["de-DE",900]'])

    def test_a_remote_browser(self):
        flags = ["--remote-debugging-port=0", f"--user-data-dir={self.folder}/profile", "--user-agent=far away", "--no-sandbox"]
        with subprocess.Popen(["chromium-headless-shell", *flags], stderr=subprocess.PIPE, encoding="utf-8",
                              start_new_session=True) as browser:
            try:
                address = next(match[0] for line in browser.stderr if (match := re.search(r"ws://\S+", line)))
                self.assertEqual(self.example("remote", address), ["far away"])
            finally:
                os.killpg(browser.pid, signal.SIGKILL)

    def test_tabs(self):
        self.assertEqual(self.example("tabs"), ["Wick & Willow", "Notes *", "Notes is left"])

    def test_steps_reads_and_checks(self):
        self.assertEqual(self.example("steps"), ["Paper bedside lamp", "Clay table lamp", "Brass desk lamp"])

    def test_a_readable_line(self):
        self.assertEqual(self.example("lines"), ['fill label "Search" with "stool"'])

    def test_debug_output(self):
        self.example("debug")
        self.assertRegex(self.done.stderr, r'^open "http.*ms\)\nanthropic/.* tokens in, .*\nclick .*\n$')
        self.assertIn('button "Accept"', (self.folder / "debug/task-1/step-1/snapshot.txt").read_text())

    def test_ai_perform_and_ask(self):
        self.assertEqual(self.example("ai"), ["2 vases", "one is of glass"])
        self.assertNotIn("Accept", self.model.requests[-1].text)

    def test_extract_into_a_struct(self):
        lines = self.example("extract")
        self.assertEqual((len(lines), lines[4]), (8, "Paper bedside lamp: 24.5"))
        self.assertIn("In dollars", self.model.requests[0].text)

    def test_a_task_is_resumed(self):
        self.assertEqual(self.example("task", typed="y"),
                         ['fill searchbox "Search" with "vase"', 'Go on? click button "Find"', "2 vases"])

    def test_a_task_is_cancelled(self):
        self.assertEqual(self.example("task", typed="n", status=130)[1:], ["Go on? "])
        self.assertEqual(len(self.model.requests), 1)

    def test_a_recording_replays_with_no_model_and_becomes_a_script(self):
        status, *script = self.example("replay")
        self.assertEqual((status, len(self.model.requests)), ("5 of 8 products", 2))
        self.assertIn('fill label "Search" with item', script)
        with Site(ROOT / "examples/shop") as site:
            done = self.run_script("\n".join([*script, "print text of role status"]), "--frozen",
                                   env={"HAG_PARAM_BASE": site.url, "HAG_PARAM_ITEM": "stool"})
        self.assertEqual(done.stdout, "1 of 8 products\n")

    def test_an_action_as_a_lambda(self):
        turns = in_turn(Call("approve", {"dollars": 90}), Call("approve", {"dollars": 50}), Call("done", {"answer": "$50"}))
        self.assertEqual(self.example("action", answer=turns), ["$50"])
        last = self.model.requests[-1].text
        self.assertRegex(last, r'(?s)failed: "the budget is \$50".*-> "approved"')
        self.assertEqual(len(read_page(last).all("article")), 5)

    def test_a_replaced_system_message_and_snapshot(self):
        self.example("prompts")
        [request] = self.model.requests
        self.assertTrue(request.system.endswith("Never buy anything."))
        self.assertIn("\nCards: 8\n", request.text)

    def test_a_model_of_ones_own(self):
        self.assertEqual((self.example("model"), self.model.requests), (["true"], []))

    def test_mcp_servers(self):
        turns = in_turn(Call("tools_echo", {"text": "ping"}), Call("done", {"answer": "it works"}))
        lines = self.example("mcp", ROOT / "tests/support/mcp_server.py", answer=turns)
        self.assertEqual([lines[0], *lines[-3:]], ["tools.echo", "hello", "it works", "0 servers are left"])
        self.assertIn('-> "ping"', self.model.requests[-1].text)

    def test_the_manual_shows_only_code_that_is_built(self):
        def squeezed(code):
            return " ".join(code.split())
        built = squeezed("".join(file.read_text() for file in (ROOT / "examples/cpp").rglob("*") if file.is_file()))
        blocks = re.findall(r"(?ms)^```cpp\n(.*?)^```$", (ROOT / "docs/reference/cpp-library.md").read_text())
        self.assertTrue(blocks)
        for part in (part for block in blocks for part in block.split("\n\n")):
            self.assertTrue(squeezed(part) in built, part)
