"""What `hag gen` writes for each kind of step in a HyperAgent action cache, and what it refuses."""

import json
from pathlib import Path

from support import HagTest

CHECKOUT = Path(__file__).parent / "recordings" / "hyperagent-checkout.json"
START = {"actionType": "goToUrl", "arguments": ["https://shop.test/"]}


def act(method, *arguments, xpath="//a", **fields):
    return {"actionType": "actElement", "method": method, "arguments": arguments, "xpath": xpath} | fields


class HyperAgent(HagTest):
    def gen(self, *steps, arguments=(), status=0):
        self.write("cache.json", json.dumps({"taskId": "1", "steps": steps}))
        done = self.hag("gen", "cache.json", *arguments, status=status)
        if status == 0 and not arguments:
            (self.folder / "out.hag").write_text(done.stdout, encoding="utf-8")
            self.hag("check", "out.hag")
            self.hag("fmt", "--check", "out.hag")
        return done

    def lines(self, *steps):
        """The statements after the one that opens the start page."""
        return self.gen(START, *steps).stdout.split("\n\n")[1].splitlines()[1:]

    def test_a_whole_script(self):
        done = self.gen(START, act("fill", "hunter2", xpath="/html[1]/body[1]/input[1]", instruction="Enter the password"))
        self.assertEqual(done.stdout, '# Converted from a HyperAgent action cache.\n'
                                      'param base = "https://shop.test"\n'
                                      'secret password\n\n'
                                      'open "${base}/"\n'
                                      'fill xpath "/html/body/input[1]" with password using {said: "Enter the password"}\n')
        self.assertEqual(done.stderr, "")

    def test_code_with_no_lock_is_held_to_the_sentence(self):
        steps = START, act("click", instruction='Click "Save" ${now}')
        self.assertIn(r'click xpath "//a" using {said: "Click \"Save\" \${now}"}', self.gen(*steps).stdout)
        self.assertIn('{"said", ', self.gen(*steps, arguments=("--to", "cpp")).stdout)
        self.assertIn("{ sentence: ", self.gen(*steps, arguments=("--to", "playwright")).stdout)
        self.gen(*steps, arguments=("-o", "out.txt"))
        self.assertIn("using {said: ", (self.folder / "out.txt").read_text())

    def test_each_step(self):
        cases = [
            (act("click", xpath="//a/text()[2]"), 'click xpath "//a"'),
            (act("hover", frameIndex=1), 'hover xpath "//a" in xpath "(//iframe|//frame)[1]"'),
            (act("type", 12), 'type "12" into xpath "//a"'),
            (act("fill", ""), 'fill xpath "//a" with ""'),
            (act("press", "tab"), 'press "tab" on xpath "//a"'),
            (act("selectOptionFromDropdown", "Red"), 'select "Red" from xpath "//a"'),
            (act("scrollToElement"), 'scroll to xpath "//a"'),
            (act("nextChunk", xpath="/html[1]/body[1]"), "scroll down"),
            (act("prevChunk"), 'scroll up in xpath "//a"'),
            (act("scrollToPercentage", "12.5%"), 'scroll top in xpath "//a" using {percent: 12.5}'),
            (act("fill", "x", xpath=None, instruction="Fill it"), 'perform "Fill it (value: x)"'),
            (act("wiggle", instruction="Wiggle it"), 'perform "Wiggle it"'),
            ({"actionType": "goToUrl", "actionParams": {"url": "https://other.test/a"}}, 'open "https://other.test/a"'),
            ({"actionType": "goToUrl", "arguments": ["https://shop.test.example/"]}, 'open "https://shop.test.example/"'),
            ({"actionType": "refreshPage"}, "reload"),
            ({"actionType": "pageBack"}, "back"),
            ({"actionType": "wait"}, "wait 1s"),
            ({"actionType": "wait", "actionParams": {"duration": 250}}, "wait 250ms"),
            ({"actionType": "extract", "actionParams": {"objective": 'The "sum"'}}, r'output extract "The \"sum\""'),
            ({"actionType": "search_docs", "instruction": "Look it up"}, 'ai "Look it up"'),
            ({"actionType": "analyzePdf"},
             'fail "step 0 of the recording: `analyzePdf` has no equivalent and no instruction"'),
        ]
        self.assertEqual(self.lines(*(step for step, _ in cases)), [line for _, line in cases])

    def test_steps_go_by_their_index(self):
        self.assertEqual(self.lines(act("hover", stepIndex=10), act("click", stepIndex="9")),
                         ['click xpath "//a"', 'hover xpath "//a"'])

    def test_what_is_dropped_or_doubtful_is_listed(self):
        done = self.gen(START, act("click", stepIndex=1, success="false", instruction="Close it"),
                        act("selectOptionFromDropdown", "2", stepIndex=2),
                        {"stepIndex": 3, "actionType": "extract", "instruction": "The sum"},
                        {"stepIndex": 4, "actionType": "complete", "actionParams": {"success": False, "text": "No"}})
        self.assertNotIn("click", done.stdout)
        self.assertEqual(done.stderr.splitlines(), [
            "note: step 1: dropped, since it failed when recorded: “Close it”",
            "note: step 2: selects the option whose label or value is 2; HyperAgent may have taken it as a position",
            "note: step 3: needs a model: extract “The sum”",
            "note: step 4: the recorded task gave up: “No”"])

    def test_a_form_is_submitted_once(self):
        enter = act("press", "Enter", xpath="/html/body/form[1]/input[1]")
        self.assertEqual(self.lines(enter, act("click", xpath="/html/body/form[1]/button[1]")),
                         ['click xpath "/html/body/form[1]/button[1]"'])
        self.assertEqual(len(self.lines(enter, act("click", xpath="/html/body/form[2]/button[1]"))), 2)

    def test_a_password_is_written_nowhere(self):
        password = 'Tr0ub"4dor &3'
        steps = [{"actionType": "goToUrl", "arguments": ["https://ada:gatekeeper@shop.test/"]},
                 act("fill", password, instruction=f"Type {password} as the password"),
                 act("fill", password, instruction="Repeat it"),
                 act("click", success=False, instruction=f"Submit {password}"),
                 {"actionType": "goToUrl", "arguments": ["https://shop.test/?p=Tr0ub%224dor%20%263"]},
                 {"actionType": "complete", "actionParams": {"success": False, "text": f"{password} is wrong"}}]
        for arguments in (), ("--to", "cpp"):
            done = self.gen(*steps, arguments=arguments)
            self.assertNotRegex(done.stdout + done.stderr, "Tr0ub|gatekeeper")

    def test_placeholders_become_inputs(self):
        script = self.gen(START, act("fill", "<<firstName>> <<in>> <<base>>"), act("type", "<<apiKey>>")).stdout
        self.assertIn("param first_name\nparam in_value\nparam base_2\nsecret api_key\n", script)
        self.assertIn('with "${first_name} ${in_value} ${base_2}"', script)

    def test_a_missing_start_page_becomes_a_param(self):
        done = self.gen(act("click"))
        self.assertIn("param start_url\n\nopen start_url\n", done.stdout)
        self.assertIn("--url", done.stderr)

    def test_a_file_that_was_saved_again_gives_the_same(self):
        text = CHECKOUT.read_text(encoding="utf-8")
        for edited in "\ufeff// saved\r\n" + text.replace("\n", "\r\n"), json.dumps(json.loads(text)["steps"]):
            (self.folder / "edited.json").write_bytes(edited.encode())
            self.assertEqual(self.hag("gen", "edited.json").stdout, self.hag("gen", CHECKOUT).stdout)

    def test_bad_input_is_refused_with_its_place(self):
        for content, message in [(b'{"steps": [\n,', "line 2"), (b'{"a": 1}', "not a recording in a known format"),
                                 ('{"steps": ["é"]}'.encode("cp1252"), "save it again as UTF-8"),
                                 (b'{"taskId": "1", "steps": [3]}', "steps[0]: it has no `actionType`")]:
            (self.folder / "bad.json").write_bytes(content)
            self.assertIn(message, self.hag("gen", "bad.json", status=2).stderr)
        self.assertIn("step 7: `fill` has no argument", self.gen(START, act("fill", stepIndex=7), status=2).stderr)
        self.assertIn("--to takes one of hag, cpp", self.gen(START, arguments=("--to", "go"), status=2).stderr)
        self.assertIn("the recording itself", self.gen(START, arguments=("-o", "./cache.json"), status=2).stderr)
