"""A real Selenium Grid on loopback, with ChromeDriver behind it. Its jars come from Maven Central on first use."""

import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path

from . import ROOT, environment, eventually
from .network import closed_port
from .watched_site import basic

POM = ROOT / "tests" / "external" / "apps" / "selenium" / "pom.xml"
JARS = ROOT / "build" / "selenium"
USER, PASSWORD = "ada", "difference-engine"
IDLE_SECONDS = 10


def install():
    stamp = JARS / POM.name
    if stamp.is_file() and stamp.read_bytes() == POM.read_bytes():
        return
    shutil.rmtree(JARS, ignore_errors=True)
    subprocess.run(["mvn", "--quiet", "--batch-mode", "--file", POM, "dependency:copy-dependencies", f"-DoutputDirectory={JARS}"], check=True)
    shutil.copy(POM, stamp)


class Grid:
    """It asks for a password, and ends a session that has been idle for IDLE_SECONDS."""

    def __init__(self):
        install()
        self.scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        folder = Path(self.scratch.name)
        with closed_port() as held:
            self.port = held.getsockname()[1]
        self.url = f"http://{USER}:{PASSWORD}@127.0.0.1:{self.port}"
        stereotype = json.dumps({"browserName": "chrome", "goog:chromeOptions": {"binary": shutil.which("chromium")}})
        (folder / "grid.toml").write_text(f"""
            [server]
            host = "127.0.0.1"
            port = {self.port}
            [router]
            username = "{USER}"
            password = "{PASSWORD}"
            [node]
            detect-drivers = false
            selenium-manager = false
            max-sessions = 2
            override-max-sessions = true
            session-timeout = {IDLE_SECONDS}
            [distributor]
            reject-unsupported-caps = true
            [[node.driver-configuration]]
            display-name = "Chromium"
            max-sessions = 2
            webdriver-executable = "{shutil.which('chromedriver')}"
            stereotype = '{stereotype}'
        """)
        self.log = folder / "grid.log"
        command = ["java", "-XX:TieredStopAtLevel=1", f"-Djava.io.tmpdir={folder}", "-cp", f"{JARS}/*", "org.openqa.selenium.grid.Main",
                   "standalone", "--tracing", "false", "--config", folder / "grid.toml"]
        with self.log.open("w") as log:
            self.server = subprocess.Popen(command, stdout=log, stderr=log, start_new_session=True,
                                           env=environment(SE_AVOID_STATS="true", SE_OFFLINE="true", TMPDIR=str(folder)))
        deadline = time.monotonic() + 120
        while "Started Selenium" not in self.log.read_text() or not self.status()["ready"]:
            if self.server.poll() is not None or time.monotonic() > deadline:
                said = self.log.read_text()
                self.close()
                raise RuntimeError("the grid did not start:\n" + said)
            time.sleep(0.1)

    def ask(self, path, method="GET"):
        request = urllib.request.Request(f"http://127.0.0.1:{self.port}{path}", method=method, headers={"Authorization": basic(USER, PASSWORD)})
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
            return json.load(reply)["value"]

    def status(self):
        return self.ask("/status")

    def sessions(self):
        return [slot["session"] for node in self.status()["nodes"] for slot in node["slots"] if slot["session"]]

    def sessions_left(self):
        """The status hears of a release a moment late. The wait is too short for a session to end by being idle."""
        eventually(lambda: not self.sessions(), IDLE_SECONDS / 2)
        return self.sessions()

    def close(self):
        if self.server.poll() is None:
            os.killpg(self.server.pid, signal.SIGKILL)
        self.server.wait()
        self.scratch.cleanup()
