"""A program on a real pseudo-terminal, with a keyboard and a screen."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios
import time
from pathlib import Path

KNOWN_LEAKS = Path(__file__).resolve().with_name("libedit-leaks.txt")
SETTINGS = {"TERM": "xterm", "LSAN_OPTIONS": f"suppressions='{KNOWN_LEAKS}' print_suppressions=0"}
ESCAPES = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|[=>])|\r")


class Terminal:
    def __init__(self, command, cwd, env):
        self.keyboard, self.device = pty.openpty()
        fcntl.ioctl(self.device, termios.TIOCSWINSZ, struct.pack("4H", 50, 200, 0, 0))
        # setsid makes it the controlling terminal, so that Ctrl-C is a signal.
        self.process = subprocess.Popen(["setsid", "--ctty", *map(str, command)], cwd=cwd, env=SETTINGS | env,
                                        stdin=self.device, stdout=self.device, stderr=self.device)
        self.bytes = b""
        self.seen = 0

    @property
    def screen(self):
        """All that it has written, without escape sequences."""
        return ESCAPES.sub("", self.bytes.decode(errors="replace"))

    def read(self, seconds):
        if ready := select.select([self.keyboard], [], [], seconds)[0]:
            self.bytes += os.read(self.keyboard, 65536)
        return bool(ready)

    def type(self, keys):
        os.write(self.keyboard, keys.encode())

    def expect(self, text, seconds=60):
        """Waits for the text, and gives what came between the last one and its end."""
        end = time.monotonic() + seconds
        while (at := self.screen.find(text, self.seen)) < 0:
            if not self.read(0.1) and (time.monotonic() > end or self.process.poll() is not None):
                raise AssertionError(f"{text!r} is not in:\n{self.screen[self.seen:]}")
        start, self.seen = self.seen, at + len(text)
        return self.screen[start:self.seen]

    def wait(self, seconds=60):
        """Gives the exit status."""
        end = time.monotonic() + seconds
        while self.read(0.05) or self.process.poll() is None:
            if time.monotonic() > end:
                raise AssertionError(f"it does not end:\n{self.screen}")
        return self.process.returncode

    def is_usable(self):
        """Whether the terminal echoes and edits lines, as a shell left it."""
        wanted = termios.ECHO | termios.ICANON
        return termios.tcgetattr(self.device)[3] & wanted == wanted

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.keyboard)
        os.close(self.device)
