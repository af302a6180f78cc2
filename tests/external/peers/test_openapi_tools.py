"""Other people's tools on the server's OpenAPI document: a generated client, and schemathesis."""

import json
import subprocess
import sys
from pathlib import Path

from support import ROOT, environment
from support.server import TOKEN, ServerTest
from support.site import Site

HERE = Path(__file__).parent
TOOLS = ROOT / "build" / "openapi-tools"


def setUpModule():
    wanted, installed = HERE / "openapi-tools.txt", TOOLS / "installed.txt"
    if not installed.is_file() or installed.read_text() != wanted.read_text():
        subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--upgrade", "--target", TOOLS,
                        "--requirement", wanted], check=True)
        installed.write_text(wanted.read_text())


class OpenApiTools(ServerTest):
    def python(self, *arguments):
        done = subprocess.run([sys.executable, *arguments], cwd=self.folder, capture_output=True, encoding="utf-8",
                              env=environment(PYTHONPATH=f"{TOOLS}:{self.folder}", HAG_SERVER_TOKEN=TOKEN))
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def test_a_generated_client_runs_a_job(self):
        server = self.serve("--allow", "private-network")
        self.write("generator.yaml", "post_hooks: []")
        self.python("-m", "openapi_python_client", "generate", "--url", server.url + "/openapi.json", "--meta", "none",
                    "--config", "generator.yaml", "--fail-on-warning")
        with Site(ROOT / "examples" / "shop") as site:
            printed = self.python(ROOT / "examples" / "client.py", server.url, site.url)
        title, script = printed.split("\n", 1)
        self.assertEqual(title, "Wick & Willow")
        self.assertIn("open ", script)

    def test_schemathesis_finds_no_fault(self):
        # With no model, no objective gets as far as a browser, so nothing that is generated is ever opened.
        server = self.serve("--browser", "/bin/false")
        job = server.submit('output 1\nprint "a"\ntest "b" { fail "c" }')
        server.result(job)
        checks = ("not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance,"
                  "unsupported_method,ignored_auth")
        run = [TOOLS / "bin" / "schemathesis", "run", server.url + "/openapi.json", "--checks", checks, "--seed", "1",
               "--header", f"Authorization: Bearer {TOKEN}", "--max-examples", "25", "--generation-database", "none",
               "--suppress-health-check", "all", "--request-timeout", "90"]
        # Random ids name no job, so the routes of a job are also tried on a real one.
        self.write("known.toml", f"[parameters]\nid = {json.dumps(job.removeprefix('/jobs/'))}")
        self.python(run[0], "--config-file", "known.toml", *run[1:], "--include-path-regex", "id",
                    "--exclude-method", "DELETE", "--phases", "coverage")
        self.python(*run)
