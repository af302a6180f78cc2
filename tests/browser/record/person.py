"""A person at a screen: Xvfb with a window manager, and real input from xdotool.

The pages tell the server where their elements are and what has happened to them; see pages/tell.js.
"""

import json
import os
import subprocess
import time
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from support import environment, wait_for

VIEWPORT = (1280, 720)


class Screen:
    def __init__(self):
        reader, writer = os.pipe()
        self.server = subprocess.Popen(["Xvfb", "-displayfd", str(writer), "-screen", "0", "1500x1000x24", "-nolisten", "tcp"],
                                       pass_fds=[writer], stderr=subprocess.DEVNULL)
        os.close(writer)
        with open(reader) as number:
            self.display = ":" + number.readline().strip()
        self.manager = subprocess.Popen(["openbox", "--config-file", Path(__file__).with_name("openbox.xml")],
                                        env=environment(DISPLAY=self.display), stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        wait_for(lambda: self.xdotool("get_desktop"), "the window manager")

    def xdotool(self, *words):
        return subprocess.run(["xdotool", *map(str, words)], env=environment(DISPLAY=self.display, LANG="C.UTF-8"),
                              capture_output=True, encoding="utf-8", timeout=60).stdout.strip()

    def close(self):
        for process in (self.manager, self.server):
            process.terminate()
            process.wait()


def told(site, kind, since=0):
    """What the pages have told of one kind, in the order in which it happened."""
    queries = (dict(parse_qsl(urlsplit(request.split()[1]).query)) for request in site.requests[since:])
    return [query[kind] for query in sorted((one for one in queries if kind in one), key=lambda one: float(one["at"]))]


class Person:
    def __init__(self, screen, site):
        self.screen, self.site, self.xdotool = screen, site, screen.xdotool
        self.events_seen = 0

    def window_title(self):
        return self.xdotool("getactivewindow", "getwindowname")

    def sees_window(self, title):
        wait_for(lambda: title in self.window_title(), lambda: f"the window {title}, not {self.window_title()}")

    def sees(self, *events):
        """Waits until the pages have told of these, after all that was seen before."""
        for event in events:
            wait_for(lambda: event in told(self.site, "event")[self.events_seen:],
                       lambda: f"{event}, after {told(self.site, 'event')}")
            self.events_seen = told(self.site, "event").index(event, self.events_seen) + 1
            if event.startswith("at "):
                wait_for(lambda: told(self.site, "drawn").count(event) == told(self.site, "event").count(event), "a frame")

    def corner(self):
        """Of the viewport, which fills the window below the browser's own bars."""
        def fitted():
            lines = self.xdotool("getactivewindow", "getwindowgeometry", "--shell").split()
            box = {name: int(value) for name, value in (line.split("=") for line in lines)}
            border = (box.get("WIDTH", 0) - VIEWPORT[0]) // 2
            fits = 0 <= border < 20 and box["HEIGHT"] > VIEWPORT[1] + 30
            return fits and (box["X"] + border, box["Y"] + box["HEIGHT"] - border - VIEWPORT[1])
        return wait_for(fitted, "the window to fit the viewport")

    def place_of(self, target):
        if not isinstance(target, str):
            return target
        places = lambda: (json.loads(report).get(target) for report in reversed(told(self.site, "places")))
        return wait_for(lambda: next(filter(None, places()), None), f"#{target} to show")

    def point(self, target):
        (left, top), (x, y) = self.corner(), self.place_of(target)
        self.xdotool("mousemove", left + x - 1, top + y, "mousemove", left + x, top + y)

    def click(self, target, button=1, times=1):
        self.point(target)
        self.xdotool("click", "--repeat", times, "--delay", 30, button)

    def click_into(self, field):
        """Keys would overtake a click that is on its way to another process."""
        since = len(self.site.requests)
        self.click(field)
        wait_for(lambda: field in told(self.site, "focus", since), f"#{field} to get focus")

    def drag(self, source, destination):
        (x, y), (to_x, to_y) = self.place_of(source), self.place_of(destination)
        self.point(source)
        self.xdotool("mousedown", 1)
        for part in (0.2, 0.6, 0.9, 1):
            self.point((round(x + (to_x - x) * part), round(y + (to_y - y) * part)))
            time.sleep(0.1)
        self.xdotool("mouseup", 1)

    def type(self, text):
        self.xdotool("type", "--delay", 25, "--", text)

    def press(self, *keys):
        self.xdotool("key", "--delay", 40, *keys)

    def press_until(self, key, event):
        """A dialog ignores keys for its first moments."""
        def pressed():
            self.press(key)
            for _ in range(60):
                time.sleep(0.05)
                if event in told(self.site, "event")[self.events_seen:]:
                    return True
            return False
        wait_for(pressed, event)
        self.sees(event)

    def answers(self, key, event, text=""):
        """A page's dialog, which is no window that could be waited for."""
        self.sees("asking")
        time.sleep(2)
        self.type(text)
        self.press_until(key, event)
