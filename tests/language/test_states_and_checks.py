"""Reads that must not guess, filters that must not heal, and what a check says. cases/browser/states.hag has the rest."""

import json
import re

from language.test_in_a_browser import BrowserTest


class Reads(BrowserTest):
    def test_a_read_that_has_no_answer_says_so(self):
        done = self.run_on_site("""
            open "/states.html"
            try { print property_of(css "x-rating", "starz") within 200ms } catch err { print err.message }
            try { print each css "li" {n: property_of(it, "ordre")} } catch err { print err.message }
            try { print property_of(css "x-rating", "click") } catch err { print err.message }
            try { print box_of(css "#gone") within 200ms } catch err { print err.message }
            try { print button "Undo" is not expanded } catch err { print err.message }
            try { print count of role heading not being selected } catch err { print err.message }
            print style_of(css "#swatch", "backgroundColor")
        """, status=2)
        self.assertEqual(done.stdout.splitlines(), [
            'css "x-rating" has no property "starz"',
            'css "li" first has no property "ordre"',
            'the property "click" is a function',
            'css "#gone" is on the page, but has no box',
            'button "Undo" is button "Undo", which cannot be expanded',
            "none of the matches before `not being selected` can be selected"])
        self.assertIn("did you mean `background-color`?", done.stderr)

    def test_a_password_is_not_given_away_as_a_property(self):
        self.write("login.html", "<form><input type=password oninput='this.defaultValue = this.value'></form>")
        done = self.run_script("""
            open "login.html"
            fill css "input" with "zq"
            for name in ["value", "defaultValue", "outerHTML"] { output property_of(css "input", name) }
        """)
        self.assertNotIn("zq", done.stdout)

    def test_a_long_list_is_read_in_bulk(self):
        self.write("list.html", "<body style='margin: 0'>" + "<p style='margin: 0; height: 100px'>row</p>" * 60)
        done = self.run_script("""
            open "list.html"
            output each css "p" {y: box_of(it).y, seen: it is in viewport, height: style_of(it, "height")}
        """)
        self.assertEqual(json.loads(done.stdout), [{"y": 100 * n, "seen": n < 8, "height": "100px"} for n in range(60)])

    def test_a_frame_of_another_origin_has_its_place_in_the_tab(self):
        other = self.site.url.replace("127.0.0.1", "localhost")
        done = self.run_on_site(f"""
            open "/shop.html"
            js "document.body.innerHTML = `<iframe src='{other}/states.html' style='position: absolute; left: 10px; top: 2000px; width: 900px; border: 0'>`"
            let swatch = css "#swatch" in css "iframe"
            print [box_of(swatch).x, box_of(swatch).y, swatch is in viewport, property_of(css "x-rating" in css "iframe", "title")]
            scroll to swatch
            expect swatch is in viewport
        """)
        self.assertEqual(done.stdout, '[610, 2020, false, "its own"]\n')


class Healing(BrowserTest):
    def test_a_title_heals_and_a_rule_is_not_held_to_its_last_element(self):
        def page(selected, title):
            tabs = "".join(f"<button role=tab aria-selected={str(name == selected).lower()} onclick='document.title = this.innerText'>"
                           f"{name}</button>" for name in ("Orders", "Returns"))
            self.write("tabs.html", f"{tabs}<p><button id=save title='{title}' onclick='document.title += \"!\"'>Save</button>")

        source = """
            open "tabs.html"
            click role tab being selected
            click title "Save"
            print page.title
        """
        page("Orders", "Save")
        self.assertEqual(self.run_script(source, "--heal").stdout, "Orders!\n")
        page("Returns", "Save (Ctrl+S)")
        self.assertEqual(self.run_script(source, "--heal", "--frozen").stdout, "Returns!\n")

    def test_a_recorded_run_keeps_the_element_that_a_rule_picked(self):
        self.run_on_site('open "/states.html"\nclick role tab not being selected first', "--record", "run.json")
        self.assertIn('\nclick tab "Mine"', self.hag("gen", "run.json").stdout)


class Checks(BrowserTest):
    def failure_of(self, check):
        return self.run_on_site(f'open "/states.html"\n{check} within 300ms', status=1).stderr

    def test_a_failed_check_gives_the_nearest_match(self):
        for check, hint in [
            ('expect button "Undu" is visible', 'the nearest on the page is button "Undo"'),
            ('expect text of title "Make it bald" == "B"', 'the nearest on the page is title "Make it bold"'),
            ('wait until count of button "Of" in css "#far" == 1', 'the nearest on the page is button "Off" in css "#far"'),
            ('expect button "Undu" is visible using {once: true}', 'the nearest on the page is button "Undo"'),
            ('expect css "#gone" is visible', 'css "#gone" is on the page, but not visible'),
            ('expect role tab not containing /./ is visible', "role tab has 3 visible matches, all containing /./"),
        ]:
            with self.subTest(check):
                self.assertIn(f"= {hint}\n", self.failure_of(check))

    def test_what_is_rightly_absent_is_not_blamed(self):
        self.assertNotIn("nearest", self.failure_of('expect button "Undu" is hidden and page.title == "x"'))

    def test_the_log_and_the_message_have_values_but_no_secrets(self):
        done = self.run_on_site("""
            secret key
            let path = "states.html"
            let name = "Orders"
            let token = "not-called-a-secret"
            open "/${path}"
            expect page.url contains "/${path}" and heading "${name}" is visible
            expect text name is visible
            expect http_get("/${path}", {headers: {Authorization: "Bearer ${token}"}}).status == 200
            http_get("/${path}?key=${key}", {headers: {Authorization: "Bearer ${token}"}})
            expect page.title == "key ${key}" using {message: "${name} needs ${key}"} within 100ms
        """, status=1, env={"HAG_SECRET_KEY": 'two"words'})
        for line in ['expect page.url contains "/states.html" and heading "Orders" is visible', 'expect text "Orders" is visible',
                     'http_get("/states.html?key=***", ', 'error: Orders needs ***: expected page.title == "key ***"']:
            self.assertIn(line, done.stderr)
        self.assertNotIn("words", done.stderr)
        self.assertNotIn("not-called", done.stderr)

    def test_a_message_is_text(self):
        self.assertIn("`message` needs text", self.run_script("expect false using {message: 1}", status=1).stderr)


class Assignments(BrowserTest):
    def test_a_secret_that_names_a_field_stays_hidden(self):
        done = self.run_script("""
            secret pin
            let seen = {tokens: {}, count: 1}
            seen.tokens[slice(pin, 0, 2)] = true
            output seen
            print keys(seen.tokens)
            write_json("seen.json", seen)
        """, status=2, env={"HAG_SECRET_PIN": "4711"})
        self.assertEqual(done.stdout, '{"tokens":"***","count":1}\n***\n')
        self.assertIn("`write_json` cannot write a secret", done.stderr)

    def test_a_change_to_a_copy_that_is_dropped_is_a_warning(self):
        self.write("script.hag", """
            let rows = [{n: 1}]
            for row in rows { row.n = row.n + 1 }
            for row in rows {
              while row.n < 3 { row.n = row.n + 1 }
            }
            fn lost(order) { order.paid = true }
            fn kept(order) {
              order.paid = true
              return order
            }
            print [lost({}), kept({})]
        """)
        warned = self.hag("check", "script.hag").stderr
        self.assertEqual(re.findall(r"script.hag:(\d+)", warned), ["2", "6"])
        self.assertIn("this changes only `row`, a copy that nothing then uses", warned)
