"""What the tests of parallel loops share: a shop whose pages can be held back, counted and broken."""

import csv
import threading

from cli.runner.common import RunnerTest
from support.site import Handler, Site


class ShopHandler(Handler):
    def do_GET(self):
        shop = self.server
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
