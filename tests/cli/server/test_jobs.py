"""Scripts and objectives as jobs of `hag serve`."""

import json
import shutil

from cli.common import INVENTORY, PASSWORD, SIGN_IN, SIGNING_IN
from support import ROOT
from support.server import ServerTest
from support.site import Site
from support.snapshot import read_page
from support.standin import Call, StandIn

SIGNS_IN = """
    secret password
    open "/"
    fill label "User" with "ada"
    fill label "Pass" with password
    click button "Enter"
    output text of css "#fields"
"""


class Jobs(ServerTest):
    def serve(self, *flags, env=None):
        return super().serve("--allow", "private-network", *flags, env=env)

    def site(self):
        self.write("site/index.html", SIGN_IN)
        return self.enterContext(Site(self.folder / "site"))

    def test_params_go_in_and_outputs_come_out(self):
        result = self.serve().run("""
            param name
            param count = 1
            param tags = []
            print 3
            output "Hello, ${name}"
            output {next: count + 1, tags: tags}
        """, params={"name": "Zoë\n", "count": 2, "tags": ["a"]})
        last = {"next": 3, "tags": ["a"]}
        self.assertEqual(result, {"status": "succeeded", "value": last, "outputs": ["Hello, Zoë\n", last],
                                  "printed": ["3"], "tests": []})

    def test_a_failure_has_its_place_and_keeps_what_came_before(self):
        result = self.serve().run('output 1\ntest "good" { expect true }\ntest "bad" { fail "no stock" }')
        self.assertEqual((result["status"], result["value"]), ("failed", 1))
        self.assertEqual(result["error"], {"message": "no stock", "line": 3, "column": 14, "kind": "failure"})
        self.assertEqual([(test["name"], test["outcome"]) for test in result["tests"]],
                         [("good", "passed"), ("bad", "failed")])

    def test_wrong_orders_are_refused_at_once(self):
        server = self.serve()
        problem = server.call("POST", "/jobs", {"script": "print 1\nprint nme"}, status=422)
        self.assertEqual((problem["line"], problem["column"]), (2, 7))
        for order, words in [({}, "either"), ([], "either"), ({"script": "", "objective": "x"}, "either"),
                             ({"script": 3}, "`script` must be text"), ({"script": "", "parms": {}}, "`parms`"),
                             ({"script": "param user", "params": {"usr": "a"}}, "no param `usr`"),
                             ({"objective": " "}, "blank"), ({"objective": "x", "max_steps": 0}, "max_steps"),
                             ({"objective": "x", "schema": {"type": "nmber"}}, "nmber"),
                             ({"objective": "x", "inventory": INVENTORY * 2}, "two items")]:
            with self.subTest(order=order):
                self.assertIn(words, server.call("POST", "/jobs", order, status=422)["message"])
        self.assertNotIn("hunter2", server.call("POST", "/jobs", b'{"a": "hunter2\x01', status=400)["message"])
        self.assertEqual(server.call("GET", "/jobs"), [])

    def test_events_the_recording_and_the_script_of_a_browser_job(self):
        server, site = self.serve(), self.site()
        job = server.submit(SIGNS_IN, base_url=site.url, inventory=INVENTORY)
        events = list(server.events(job))
        self.assertEqual([event.get("status", event["type"]) for event in events],
                         ["queued", "running", "step", "step", "step", "step", "output", "succeeded"])
        self.assertEqual((events[5]["text"], events[5]["line"]), ('click button "Enter"', 5))
        self.assertEqual(list(server.events(job, Last_Event_ID="6")), events[6:])
        self.assertEqual(server.result(job)["value"], "user=ada; pass=***")

        recording = server.call("GET", job + "/recording")
        source = server.call("GET", job + "/script")["source"]
        self.assertEqual(server.call("POST", "/convert", {"recording": recording})["source"], source)
        self.assertIn("@playwright/test", server.call("GET", job + "/script?to=playwright")["source"])
        server.call("GET", job + "/script?to=perl", status=422)
        self.assertNotIn(PASSWORD, json.dumps([events, recording, source]))
        done = self.run_script(source + 'print text of css "#fields" == "user=ada; pass=" + Password', "--frozen",
                               env={"HAG_SECRET_PASSWORD": PASSWORD})
        self.assertEqual(done.stdout, "true\n")

    def test_jobs_share_no_browser_state(self):
        server, site = self.serve("--max-running", 1), self.site()
        script = """open "/"\noutput js "[document.cookie, localStorage.length]"
                    js "document.cookie = 'a=1; max-age=999'; localStorage.a = 1" """
        self.assertEqual([server.run(script, base_url=site.url)["value"] for _ in range(2)], [["", 0]] * 2)
        self.write("hag.json", '{"user_data_dir": "profile"}')
        self.assertIn("share no browser state", self.hag("serve", "--port", 0, status=2).stderr)

    def test_an_objective_gives_its_answer_and_a_script_that_needs_no_model(self):
        body = """fill label "User" with Username
                  fill label "Pass" with Password
                  click button "Enter"
                  expect page.url contains "/echo"
                  return {method: text of css "#method"}"""
        site, moves = self.site(), [*SIGNING_IN, lambda _: Call("done", {"answer": {"method": "POST"}, "body": body})]
        with StandIn("openai", lambda request: moves.pop(0)(read_page(request.text)) if moves else "?") as model:
            server = self.serve(env=model.env() | {"CI": "true"})
            job = server.submit(objective="sign in", start_url=site.url, inventory=INVENTORY, max_steps=8,
                                schema={"type": "object", "properties": {"method": {"type": "string"}}})
            self.assertEqual(server.result(job)["value"], {"method": "POST"})
        source = server.call("GET", job + "/script")["source"]
        self.assertNotIn(PASSWORD, json.dumps([source, [request.body for request in model.requests],
                                               list(server.events(job)), server.call("GET", job + "/recording")]))
        self.assertGreater(server.wait_for(job, type="model")["input_tokens"], 0)
        self.run_script(source, "--frozen", env={"HAG_SECRET_PASSWORD": PASSWORD, "HAG_SECRET_USERNAME": "bob"})
        self.assertEqual(sum(request.startswith("POST") for request in site.requests), 2)

    def test_the_step_limit_is_the_lower_of_the_jobs_and_the_servers(self):
        with StandIn("openai", lambda _: Call("wait", {"seconds": 0.001 * len(model.requests)})) as model:
            server = self.serve("--max-task-steps", 3, env=model.env())
            for asked, made in [(2, 2), (50, 3)]:
                model.requests.clear()
                self.assertEqual(server.run(objective="idle", max_steps=asked)["status"], "failed")
                self.assertEqual(len(model.requests), made)

    def test_an_objective_that_cannot_start_says_why(self):
        server = self.serve()
        self.assertIn("model", server.run(objective="look")["error"]["message"])
        self.assertIn("other.json",
                      server.call("POST", "/jobs", {"objective": "look", "schema": {"$ref": "other.json"}}, status=422)["message"])

    def test_pause_resume_and_cancel(self):
        server, site = self.serve("--max-running", 1), self.site()
        job = server.submit('while true { open "/" }', base_url=site.url)
        behind = server.submit("output 1")
        server.wait_for(job, type="step")
        server.call("GET", job + "/result", status=409)
        self.assertEqual(server.call("POST", job + "/pause")["status"], "paused")
        # A job that ran on would never leave the site alone for a whole second.
        for _ in range(30):
            seen = len(site.requests)
            server.call("GET", job + "?wait=1")
            if len(site.requests) == seen:
                break
        self.assertEqual(len(site.requests), seen)
        self.assertEqual(server.call("POST", job + "/resume")["status"], "running")
        while len(site.requests) < seen + 3:
            self.assertEqual(server.call("GET", job)["status"], "running")

        self.assertEqual(server.call("POST", behind + "/pause")["status"], "paused")
        self.assertEqual(server.call("POST", job + "/cancel")["status"], "cancelled")
        server.call("POST", job + "/pause", status=409)
        self.assertIn("open", server.call("GET", job + "/script")["source"])
        self.assertEqual(server.run("output 2")["value"], 2)
        self.assertNotIn("started_at", server.call("GET", behind))
        server.call("POST", behind + "/resume")
        self.assertEqual(server.result(behind)["value"], 1)
        server.call("DELETE", behind, status=204)
        server.call("GET", behind, status=404)

    def test_a_pause_holds_a_script_that_uses_no_browser(self):
        server, site = self.serve(), self.site()
        job = server.submit(f'wait 5s\noutput http_get("{site.url}/").status')
        server.wait_for(job, status="running")
        server.call("POST", job + "/pause")
        self.assertEqual((server.call("GET", job + "?wait=7")["status"], site.requests), ("paused", []))
        server.call("POST", job + "/resume")
        self.assertEqual(server.result(job)["value"], 200)

    def test_stopping_the_server_ends_its_jobs_and_leaves_nothing(self):
        (scratch := self.folder / "tmp").mkdir()
        server = self.serve(env={"TMPDIR": str(scratch)})
        job = server.submit('open "about:blank"\nwait 10m')
        server.wait_for(job, type="step")
        self.assertTrue(list(scratch.iterdir()))
        with server.open("GET", job + "/events"):
            server.process.terminate()
            self.assertEqual(server.process.wait(60), 0)
        self.assertEqual(list(scratch.iterdir()), [])

    def test_converting_gives_what_gen_gives(self):
        server = self.serve()
        file = shutil.copy(ROOT / "tests/codegen/recordings/hyperagent-checkout.json", self.folder / "flow.json")
        for to in ("hag", "cpp", "catch2", "playwright"):
            converted = server.call("POST", "/convert", {"recording": json.loads(file.read_text()), "to": to})
            self.assertEqual(converted["source"], self.hag("gen", file, "--to", to).stdout)
        server.call("POST", "/convert", {"recording": {"a": 1}}, status=422)

    def test_the_doc_page_has_every_route_and_loads_nothing(self):
        server = self.serve()
        paths = server.call("GET", "/openapi.json", Authorization=None)["paths"]
        done = self.run_script(f"""
            open "{server.url}/doc"
            output js "[...document.querySelectorAll('h3')].map(heading => heading.textContent)"
            expect js "performance.getEntriesByType('resource').length" == 0
            expect js "[...document.links].every(link => !link.hash || document.querySelector(link.hash))"
        """)
        self.assertLessEqual({f"{method} {path}" for path in paths for method in paths[path]}, set(json.loads(done.stdout)))
