"""What the tests of the built program share."""

import os
import signal
import socket
import subprocess
import tempfile
import textwrap
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HAG = str(Path(os.environ.get("HAG", ROOT / "build" / "hag")).resolve())

# The developer's own keys, settings and proxies must not reach the program under test.
KEPT_VARIABLES = ("PATH", "HOME", "LANG", "TMPDIR", "HAG_BROWSER", "ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS")


def environment(**extra):
    return {name: os.environ[name] for name in KEPT_VARIABLES if name in os.environ} | extra


def eventually(condition, seconds=30):
    end = time.monotonic() + seconds
    while not (result := condition()) and time.monotonic() < end:
        time.sleep(0.02)
    return result


def wait_for(condition, what="it to happen", seconds=90):
    """Like `eventually`, but fails. `what` may be a function, to describe the state at the end."""
    if result := eventually(condition, seconds):
        return result
    raise AssertionError(f"waited in vain for {what() if callable(what) else what}")


def is_running(process_id):
    """False from the moment that it is killed, though a busy kernel takes a while to end it."""
    try:
        status = dict(line.split(":\t", 1) for line in Path(f"/proc/{process_id}/status").read_text().splitlines())
    except OSError:
        return False
    is_killed = int(status["ShdPnd"], 16) & 1 << (signal.SIGKILL - 1)
    return not is_killed and status["State"][0] not in "ZX"


def free_port():
    """For a program that cannot be told to take any."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class HagTest(unittest.TestCase):
    """A test with a scratch folder, in which it runs hag."""

    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    def hag(self, *arguments, status=0, env=None, cwd=None, timeout=120):
        """Runs hag and checks its exit status."""
        done = subprocess.run([HAG, *map(str, arguments)], cwd=cwd or self.folder, env=environment(**(env or {})),
                              stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", timeout=timeout)
        self.assertEqual(done.returncode, status, f"\n{done.stdout}\n{done.stderr}")
        return done

    def run_script(self, source, *arguments, **options):
        self.write("script.hag", source)
        return self.hag("run", "script.hag", *arguments, **options)
