"""Flows from Chrome's Recorder: what they become, and that they then run."""

from codegen.formats.common import ReaderTest

ORIGIN = "http://shop.test"


def flow(*steps):
    return {"title": "Flow", "steps": [{"type": "navigate", "url": f"{ORIGIN}/form.html"}, *steps]}


def on(kind, *selectors, **fields):
    return {"type": kind, "selectors": selectors} | fields


def keys(*moves):
    """`+Key` goes down and `-Key` comes up."""
    return [{"type": "keyDown" if move[0] == "+" else "keyUp", "key": move[1:]} for move in moves]


def said(text):
    return on("waitForElement", "#said", properties={"textContent": text})


def holds(expression, **fields):
    return {"type": "waitForExpression", "expression": expression} | fields


class Scripts(ReaderTest):
    def test_the_best_selector_leads(self):
        cases = [
            (["#r1234567", 'aria/Save[role="button"]', "xpath///*[@id='save']"], 'button "Save" | css "#save" using {recorded: true}'),
            (["aria/Docs", "nav > a:nth-child(2)"], 'link "Docs" | css "nav > a:nth-child(2)" containing "Docs" using {recorded: true}'),
            (["aria/Pay", "#pay", "text/Pay"], 'text "Pay" | css "#pay" using {recorded: true}'),
            (["[data-testid=cart]", "xpath//html/body/a[1]"], 'testid "cart"'),
            ([["aria/View", 'aria/[role="generic"]']], 'button "View" | link "View" | label "View" | text "View" | placeholder "View"'),
            ([["#host", "pierce/button.go"]], 'css "button.go" in css "#host"'),
        ]
        self.assertEqual(self.body(flow(*(on("click", *selectors) for selectors, _ in cases))),
                         [f"click {locator}" for _, locator in cases])

    def test_keys(self):
        cases = [
            (keys("+h", "-h", "+Shift", "+I", "-I", "-Shift", "+ ", "- ", "+KeyA"), ['type "hI a"']),
            (keys("+Meta", "+c", "-Meta", "-c", "-x"), ['press "Meta+c"']),
            (keys("+ArrowDown", "+ArrowDown", "-ArrowDown"), ['press "ArrowDown"'] * 2),
            ([*keys("+ShiftLeft"), on("click", "#a"), *keys("-ShiftLeft")], ['click css "#a" using {modifiers: ["Shift"]}']),
            ([*keys("+x"), on("click", "#a"), *keys("-x")], ['key down "x"', 'click css "#a"', 'key up "x"']),
            ([on("click", "#a"), on("change", "#a", value="Ax"), *keys("-x", "+Backspace", "-Backspace"),
              on("change", "#a", value="A")], ['click css "#a"', 'fill css "#a" with "A" using {keys: true, by: "value"}']),
        ]
        for steps, lines in cases:
            self.assertEqual(self.body(flow(*steps)), lines)

    def test_a_password_is_written_nowhere(self):
        field = ("aria/Password", "#pw", "text/hunter-2")
        for steps in ([on("change", *field, value="hunt"), *keys("-t"), on("change", *field, value="hunter-2"),
                       on("click", *field)],
                      [on("click", *field), *keys(*(f"+{key}" for key in "hunter-2"))]):
            done = self.gen(flow(*steps) | {"title": "Sign in with hunter-2"}, "-o", "out.hag")
            written = "".join(file.read_text() for file in self.folder.glob("out.*"))
            self.assertNotIn("hunt", written + done.stderr)
            self.assertIn("secret password\n", written)

    def test_a_password_is_known_by_its_place_in_a_form_and_other_texts_are_listed(self):
        def form(*values, button):
            return flow(*(on("change", f"#f{at}", value=value) for at, value in enumerate(values)), on("click", f"aria/{button}"))

        for recording in (form("ada", "hunter", button="Log in"), form("ada@example.com", "hunter-2", button="Go"),
                          form("Ada", "hunter-2", "hunter-2", button="Join")):
            done = self.gen(recording)
            self.assertNotIn("hunter", done.stdout + done.stderr)
            self.assertIn('check that none of it is secret: step 2 (css "#f0")\n', done.stderr)
        self.assertNotIn("secret", self.gen(form("Ada", "Lima", button="Save")).stdout)

    def test_a_custom_or_invented_step_fails_when_it_is_reached(self):
        done = self.gen(flow({"type": "customStep", "name": "shot"}, {"type": "dance"}))
        self.assertEqual(done.stdout.count("\nfail "), 2)
        self.assertRegex(done.stderr, "step 2: the custom step “shot”.*\n.*step 3: `dance`")

    def test_the_start_page(self):
        bare = [on("click", "#a")]
        self.assertIn("open start_url\n", self.gen(bare).stdout)
        self.assertIn('open "${base}/a"\n', self.gen(bare, "--url", "example.com/a").stdout)

    def test_a_broken_step_is_refused_with_its_place(self):
        for step, message in [({"type": "click"}, "it has no `selectors`"), (on("change", "#a"), "it has no `value`"),
                              (on("click", "#a", timeout="soon"), "`timeout` must be a number"),
                              (on("click", 3), "a selector must be text"), (7, "it has no `type`")]:
            self.assertIn(f"step 2: {message}", self.gen(flow(step), status=2).stderr)


class Runs(ReaderTest):
    def test_each_kind_of_step(self):
        self.write("notes.txt", "text")
        self.play(flow(
            {"type": "setViewport", "width": "900", "height": 700, "isMobile": "false"}, holds("innerWidth === 900"),
            on("change", "aria/City", value="Oslo"), *keys("+Enter", "-Enter"), said("submitted"),
            on("change", "aria/Size", "#size", value="m"), on("waitForElement", "#size", properties={"value": "m"}),
            on("change", "#file", value="C:\\fakepath\\notes.txt"), said("notes.txt"),
            on("click", "aria/Agree"), on("waitForElement", "#box", properties={"checked": True, "form": {"id": "form"}}),
            on("hover", "#pad"), said("mouseenter"), on("doubleClick", "#pad"), said("dblclick"),
            on("click", "#pad", button="auxiliary"), said("auxclick"),
            *keys("+Shift"), on("click", "#pad"), *keys("-Shift"), said("shift click"),
            on("click", ["#host", "button"]), said("shadow"),
            on("waitForElement", "ul > li", operator="==", count=3), on("waitForElement", "#token"),
            on("waitForElement", "ul a", count=2, properties={"tagName": "A"}),
            on("waitForElement", "#late", visible="false"), on("click", "text/Later"),
            on("waitForElement", "#late", attributes={"id": "late"}, timeout=90000),
            {"type": "scroll", "y": 100}, {"type": "scroll", "y": 500},
            holds("new Promise(done => done(scrollY == 500 && 'yes'))")))

    def test_a_check_that_does_not_hold_fails(self):
        self.gen(flow(on("waitForElement", "#token", visible=False)))
        self.assertIn('expect css "#token" is not present\n', (self.folder / "out.hag").read_text())
        done = self.run_script('open "data:text/html,<input id=token hidden>"\n'
                               'expect css "#token" is not present within 100ms', status=1)
        self.assertIn("expected", done.stderr)

    def test_frames_and_tabs(self):
        popup, outer = {"target": f"{ORIGIN}/popup.html"}, {"target": f"{ORIGIN}/outer.html"}
        self.play(flow(
            on("change", "#gone", "#name", value="deep", frame=[1, 0]),
            holds("document.querySelector('input').value == 'deep'", frame=[1, 0]),
            on("change", "#name", value="by address", **outer), holds("frames[1].document.body.children[0].value == 'by address'"),
            on("click", "#popup"), on("change", "#name", value="kept", **popup), on("click", "aria/Keep", **popup),
            holds("localStorage.note == 'kept' && document.title == 'Form'")))

    def test_a_tab_closes(self):
        popup = {"target": f"{ORIGIN}/popup.html"}
        self.play(flow(on("click", "#popup"), holds("document.title == 'Popup'", **popup), {"type": "close"} | popup,
                       holds("document.title == 'Form'")))

    def test_the_network_and_the_device(self):
        network = {"type": "emulateNetworkConditions", "download": 0, "upload": 0, "latency": 0}
        self.play(flow({"type": "setViewport", "width": 400, "height": 800, "isMobile": True},
                       holds("navigator.maxTouchPoints > 0"),
                       network, holds("fetch('/popup.html').then(() => false, () => true)"),
                       network | {"download": 50000, "upload": 50000, "latency": 300},
                       holds("(async t => (await fetch('/popup.html?slow'), Date.now() - t >= 250))(Date.now())")))
