"""Runs gitea.hag and gitea-users.hag against Gitea. With HAG_REPEAT=N, each test of the first runs N times."""

import os
from pathlib import Path

from support import HagTest, apps


class Gitea(HagTest):
    def test_everyday_work(self):
        repeats = int(os.environ.get("HAG_REPEAT", "1"))
        with apps.gitea() as base:
            self.hag("run", Path(__file__).with_name("gitea.hag"), "--base-url", base, "--quiet", "--repeat", repeats,
                     env={"HAG_SECRET_PASSWORD": apps.GITEA_PASSWORD}, timeout=600 * repeats)

    def test_two_users_and_their_fixtures(self):
        with apps.gitea() as base:
            self.hag("run", Path(__file__).with_name("gitea-users.hag"), "--base-url", base, "--quiet",
                     env={"HAG_SECRET_PASSWORD": apps.GITEA_PASSWORD}, timeout=600)
            self.assertEqual([user["login"] for user in apps.gitea_api(base, "GET", "/admin/users")], ["ada"])
            self.assertEqual(apps.gitea_api(base, "GET", "/user/repos"), [])
