"""The clock, on real applications."""

from support import HagTest, apps

EDITING = '''
open "/doku.php?id=notes&do=edit"
pause_clock()
type "a" into css "#wiki__text"
expect text of css "#draft__status" == ""

# A key that comes more than 30 s after the last draft saves one, and renews the lock.
advance_clock(31s)
type "b" into css "#wiki__text"
expect text of css "#draft__status" contains "Draft autosaved"

# The lock lasts 15 minutes, and a warning comes a minute before its end.
advance_clock(14m - 1ms)
expect page.dialog == null
advance_clock(1ms)
expect page.dialog contains "is about to expire"
'''

AGEING = '''
secret password

open "/user/login"
http_post("/user/login", {form: {user_name: "ada", password: password, _csrf: js "config.csrfToken"}, cookies: true})
open "/ada/lamp/issues/1"
expect link "Sign In" is not visible

fn age() { return js "time.shadowRoot.textContent" using {time: css ".time-desc relative-time"} }

set_clock(add_time(now(), 3h))
reload
expect age() == "3 hours ago"
advance_clock(48h, {jump: true})
expect age() == "2 days ago"
'''


class Clock(HagTest):
    def test_dokuwiki_saves_a_draft_and_warns_of_its_lock(self):
        with apps.dokuwiki({"acl.auth.php": "* @ALL 8\n"}) as base:
            self.run_script(EDITING, "--base-url", base)

    def test_an_issue_in_gitea_grows_older(self):
        with apps.gitea() as base:
            apps.gitea_api(base, "POST", "/user/repos", {"name": "lamp", "private": True})
            apps.gitea_api(base, "POST", "/repos/ada/lamp/issues", {"title": "It flickers"})
            self.run_script(AGEING, "--base-url", base, env={"HAG_SECRET_PASSWORD": apps.GITEA_PASSWORD})
