"""Maps of runs and of live sessions, and the scripts that they give."""

import hashlib
import json

from cli.maps.common import PASSWORD, RECEIPT, MapTest
from cli.shell.common import ShellTest

CHECKOUT = """
    task "sign_in" {
      open "/index.html"
      fill css "#user" with "demo"
      fill css "#password" with "demo-pass-1"
      click button "Sign in"
      fill label "Search" with "lamp"
    }
    task "order" {
      press "Enter"
      click button "Choose Lamp 17"
      select "Express" from label "Shipping"
      check label "Gift wrap"
      uncheck label "Newsletter"
      type 'Ring "twice" – café' into label "Note"
      hover button "Returns policy"
      fill label "City" in css "iframe" with "Springfield"
      click button "Save address" in css "iframe"
      click button "Place order"
    }
"""
SHOWN = 'print text of css "#summary"'


def digest(pattern, structure):
    return hashlib.sha256(f"{pattern}\n{structure}".encode()).hexdigest()[:16]


class Runs(MapTest):
    def test_the_checkout(self):
        graph = self.map_of(CHECKOUT, self.shop())
        sign_in, empty, found, checkout, receipt = graph["nodes"]
        self.assertEqual([sign_in, receipt], [digest("127.0.0.1:/index.html", "button:1,heading:1,input:2-5"),
                                              digest("127.0.0.1:/confirm.html", "heading:1")])
        self.assertEqual([(edge["id"], edge["from"], edge["to"], edge["action_type"], len(edge["before"]))
                          for edge in graph["edges"]],
                         [("e1", sign_in, empty, "click", 2), ("e2", empty, found, "press", 1),
                          ("e3", found, checkout, "click", 0), ("e4", checkout, receipt, "click", 7)])
        self.assertEqual(graph["edges"][0]["selector"]["aria"], 'role=button name="Sign in"')
        self.assertEqual([(task["name"], task["start_node"], task["end_node"]) for task in graph["tasks"]],
                         [("sign_in", sign_in, empty), ("order", empty, receipt)])
        self.assertIn('  - textbox "City"', graph["nodes"][checkout]["snapshot"])
        self.assertNotIn(PASSWORD, json.dumps(graph))
        self.assertEqual({file.stem for file in (self.folder / "map.screenshots").iterdir()}, set(graph["nodes"]))

        self.assertEqual(self.replay(then=SHOWN), RECEIPT)
        self.assertEqual(self.replay("--path", f"{sign_in}..{receipt}", then=SHOWN), RECEIPT)
        self.assertEqual(self.replay("--task", "sign_in", then='print value of label "Search"'), "lamp")
        self.assertEqual(self.replay("--task", "order", then=SHOWN), RECEIPT)

    def test_a_slow_change_belongs_to_the_action_that_caused_it(self):
        site = self.pages(index="""<button onclick="setTimeout(() => this.after(document.createElement('input')), 900)">
                                  Add</button>""")
        graph = self.map_of('open "/"\nclick button "Add"\nfill css "input" with "x"', site)
        self.assertEqual([edge["action_type"] for edge in graph["edges"]], ["click"])
        self.assertEqual([action["value"] for action in graph["after"]], ["x"])

    def test_content_is_folded_and_the_settings_give_patterns(self):
        pages = {f"{folder}/{name}": f"<h1>{name}</h1>" + f"<a href=#>{name}</a>" * links for folder, name, links in [
            ("1", "index", 2), ("22", "index", 5), ("3", "index", 6), ("a-title-of-over-twenty-bytes", "index", 3),
            ("user", "ada", 1), ("user", "bob", 1)]}
        site, script = self.pages(**pages), "".join(f'open "/{page}.html?from={page}"\n' for page in pages)
        self.write("hag.json", json.dumps({"url_patterns": [
            {"host": "elsewhere.example", "name": "never"}, {"query": "bob", "path": "^/(\\w+)/", "name": "$1:him"}]}))
        self.assertEqual([node["url_pattern"] for node in self.map_of(script, site)["nodes"].values()],
                         ["127.0.0.1:/*/index.html"] * 2 + ["127.0.0.1:/user/ada.html", "user:him"])
        self.write("hag.json", '{"url_patterns": [\n{"name": "a", "path": "("}]}')
        self.assertIn("hag.json:2:1", self.run_script(script, "--map", "map.json", status=2).stderr)

    def test_secrets_are_left_out_wherever_they_show(self):
        site = self.pages(index="""<input aria-label=Key><button onclick="const key = this.previousSibling.value;
            document.title = key; history.pushState(0, '', 'key/' + key); this.outerHTML = `<a href=#>${key}</a>`">Go</button>""")
        graph = self.map_of('secret password\nopen "/"\nfill label "Key" with "k-${password}"\nclick button "Go"\n'
                            'click role link "k-${password}"', site, env={"HAG_SECRET_PASSWORD": PASSWORD})
        self.assertNotIn(PASSWORD, json.dumps(graph))
        self.assertEqual(self.replay(then='print page.title == "k-" + password'), "true")

    def test_tests_are_tasks_and_a_failed_run_has_a_map(self):
        site = self.pages(index="<a href=next.html>Next</a>", next="<h1>Next</h1>")
        self.run_script('test "one" { open "/" }\ntest "two" { open "/"\nclick link "Next"\nfail "no" }', "--base-url",
                        site.url, "--map", "map.json", "--jobs", 2, "--record", "steps.json", status=1)
        self.assertEqual({task["name"]: task["edges"] for task in self.read()["tasks"]}, {"one": [], "two": ["e1"]})
        self.assertEqual(self.replay("--task", "two", then='print text of css "h1"'), "Next")
        for task in ("one", "two"):
            self.assertEqual(self.hag("gen", "map.json", "--task", task).stdout.count("open "), 1)
        self.assertIn("Next", (self.folder / "steps.json").read_text())

    def test_only_a_map_is_replaced(self):
        done = self.run_script("print 1", "--map", "script.hag", status=2)
        self.assertEqual((done.stdout, (self.folder / "script.hag").read_text()), ("", "print 1"))
        self.assertIn("no page was visited", self.run_script("print 1", "--map", "map.json", status=1).stderr)


class Sessions(ShellTest, MapTest):
    def test_the_checkout_with_verbs_alone(self):
        site = self.shop()
        self.hag("map", "start", "--site", "demo shop")
        self.hag("map", "start", status=2)
        for words in [
            ("map", "task", "sign_in"), ("open", site.url + "/index.html"), ("fill", "#user", "demo"),
            ("fill", "#password", PASSWORD), ("click", 'role=button name="Sign in"'), ("map", "task", "sign_in", "--end"),
            ("map", "task", "order"), ("fill", "#query", "lamp"), ("click", 'text="Find"'),
            ("click", 'button "Choose Lamp 17"'), ("select", "#shipping", "Express"), ("tick", "#gift"),
            ("untick", "#news"), ("fill", "#note", 'Ring "twice" – café'), ("hover", "#help"),
        ]:
            self.hag(*words)
        lines = self.hag("snapshot", "-i").stdout.splitlines()
        city, save, place = ("@" + next(line for line in lines if name in line).split("ref=")[1].split("]")[0]
                             for name in ('"City"', '"Save address"', '"Place order"'))
        for words in [("fill", city, "Springfield"), ("click", save), ("click", place)]:
            self.hag(*words)
        self.hag("map", "task", "other", "--end", status=2)
        self.hag("map", "stop", ".", status=2)
        self.hag("map", "stop", "map.json")
        self.hag("map", "stop", "map.json", status=2)

        graph = self.read()
        self.assertEqual((graph["site"], len(graph["nodes"])), ("demo shop", 5))
        self.assertEqual({task["name"]: task["edges"] for task in graph["tasks"]},
                         {"sign_in": ["e1"], "order": ["e2", "e3", "e4"]})
        self.assertNotIn(PASSWORD, json.dumps(graph))
        self.assertEqual(self.replay(then=SHOWN), RECEIPT)
