"""What the tests of parallel loops share: a shop whose pages can be held back, counted and broken."""

import csv
import threading

from cli.runner.common import RunnerTest
from support.site import Handler, Site

# A script and what it prints, in each target.
ERROR_PAGES = """
    open "/status/503"
    output parallel for path in ["status/401", "status/403", "status/429", "status/500", "status/503bare", "to/login",
                                 "status/404", "login", "to/item/1"] {
      try { retry 2 { open "/${path}" } } catch { continue }
      return path
    }
    output parallel for n in [1] {
      open "/status/200"
      try { click link "More" } catch { continue }
      return n
    }
""", '["status/404","login","to/item/1"]\n[]\n'


class ShopHandler(Handler):
    def do_GET(self):
        shop = self.server
        if self.path.startswith("/status/"):
            return self.reply(int(self.path[8:11]), "" if self.path.endswith("bare") else '<h1>Page</h1><a href="/status/502">More</a>')
        if self.path.startswith("/to/"):
            return self.reply(302, Location=self.path[3:])
        if self.path == "/login":
            return self.reply(200, "<h1>Sign in</h1><input type=password>")
        if not self.path.startswith("/item/"):
            return super().do_GET()
        number = int(self.path.split("/")[2])
        with shop.changed:
            shop.visits.append(number)
            shop.changed.notify_all()
            shop.changed.wait_for(lambda: shop.may_answer(number), 30)
        name = "gone" if number in shop.broken else f"Item {number}"
        self.reply(200, f'<!doctype html><h1>{name}</h1><p>{self.headers["Cookie"]} {self.headers["X-Team"]}</p>'
                        f'<a href="/item/{number + 100}">More</a>')


class Shop(Site):
    def __init__(self, folder):
        self.changed = threading.Condition()
        self.visits, self.broken = [], set()
        self.may_answer = lambda number: True
        super().__init__(folder)
        self.RequestHandlerClass = ShopHandler

    def await_visits(self, count):
        with self.changed:
            assert self.changed.wait_for(lambda: len(self.visits) >= count, 60), self.visits

    def answer_if(self, condition):
        with self.changed:
            self.may_answer = condition
            self.changed.notify_all()


class ParallelTest(RunnerTest):
    def setUp(self):
        super().setUp()
        self.shop = Shop(self.folder)
        self.addCleanup(self.shop.close)
        self.addCleanup(self.shop.answer_if, lambda number: True)
        self.site = ("--base-url", self.shop.url)

    def go(self, source, *arguments, **options):
        return self.run_script(source, *self.site, *arguments, **options)

    def column(self, name="n", file="out.csv"):
        with open(self.folder / file, newline="", encoding="utf-8") as rows:
            return [row[name] for row in csv.DictReader(rows)]
