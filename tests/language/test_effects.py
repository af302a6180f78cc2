"""A check repeats no step, and a name stands for one file."""

from support import HagTest
from support.site import Site


class Checks(HagTest):
    def test_a_step_in_a_check_is_taken_once(self):
        self.write("index.html", """<script>function pay() {
            const request = new XMLHttpRequest(); request.open("GET", "/_/echo?pay", false); request.send(); document.title += "x" }
            </script><button onclick="pay()">Pay</button>""")
        steps = ['click button "Pay"', 'js "pay()"', 'http_post("/_/echo?pay")', 'ai "pay" { click button "Pay" }']
        with Site(self.folder) as site:
            for step, check in zip(steps, ["expect", "wait until"] * 2):
                with self.subTest(step):
                    site.requests.clear()
                    done = self.run_script(f'fn pay() {{\n{step}\nreturn text "Thanks" is visible\n}}\nopen "/index.html"\n{check} pay()',
                                           "--base-url", site.url, status=1)
                    self.assertIn("not tried again", done.stderr)
                    self.assertEqual(sum("?pay" in request for request in site.requests), 1)

    def test_reads_after_the_step_wait(self):
        self.write("index.html", """<button onclick="setTimeout(() => this.outerHTML = '<p>Thanks', 200)">Pay</button>""")
        self.run_script('fn pay() {\nclick button "Pay"\nreturn text of css "p"\n}\nopen "index.html"\nexpect pay() == "Thanks"')


class Files(HagTest):
    COUNT = 'let n = 0\ntry { n = read_json("state.json") } catch {}\ntry { write_json("./state.json", n + 1) } catch {}\nprint n'

    def test_a_name_that_would_be_two_files_is_refused(self):
        for source in (self.COUNT, 'write_text("new.txt", "a")\nprint read_text("new.txt")',
                       'try { load session "s.json" } catch {}\nsave session "s.json"'):
            with self.subTest(source):
                self.write("jobs/job.hag", source)
                self.assertIn("would be read from", self.hag("run", "jobs/job.hag", status=2).stderr)
        self.assertEqual(list(self.folder.rglob("*.json")), [])

    def test_one_folder_or_two_names_work(self):
        self.write("jobs/job.hag", self.COUNT)
        self.assertEqual([self.hag("run", "job.hag", cwd=self.folder / "jobs").stdout for _ in range(2)], ["0\n", "1\n"])
        self.write("jobs/copy.hag", 'write_json("copy.json", read_json("state.json"))')
        self.hag("run", "jobs/copy.hag")
        self.assertEqual((self.folder / "copy.json").read_text(), "2\n")
