"""The examples that sign in to the shop, which they all do through "sign-in.hag"."""

import json
import shutil

from support import ROOT, HagTest
from support.customer import customer
from support.standin import StandIn

PASSWORD = {"HAG_SECRET_PASSWORD": "open-sesame"}


class Account(HagTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "examples", self.folder / "examples")

    def states(self, *arguments, **variables):
        done = self.hag("run", "examples/account/return-item.hag", *arguments, env=PASSWORD | variables)
        return {order["item"]: order["state"] for order in json.loads(done.stdout)}

    def test_the_lock_returns_another_item_with_no_model(self):
        self.assertEqual(self.states("--frozen", "--param", "item=Brass desk lamp"),
                         {"Oak stool": "Shipped", "Stoneware vase": "Delivered", "Brass desk lamp": "Returning"})

    def test_a_model_writes_the_lock_again(self):
        (self.folder / "examples/account/return-item.hag.lock").unlink()
        with StandIn("anthropic", customer) as model:
            first = self.states(**model.env())
        self.assertEqual(first["Stoneware vase"], "Returning")
        self.assertEqual(self.states("--frozen"), first)

    def test_every_page_of_orders_is_exported(self):
        done = self.hag("run", "examples/account/export-orders.hag", env=PASSWORD)
        self.assertEqual(json.loads(done.stdout), {"orders": 5, "spent": 313})
        [sheet] = self.folder.rglob("orders.csv")
        self.assertEqual(sheet.read_text().splitlines()[-1], "W-1002,Linen floor lamp,129")

    def test_the_suite_passes(self):
        self.assertIn("5 passed", self.hag("run", "examples/account/tests.hag", env=PASSWORD).stderr)
